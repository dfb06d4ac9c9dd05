// The strip above every panel, with the running job and those that wait.

import { copyOf, counted, find } from "./dom.js";
import { hasEnded, jobs, news, stop } from "./jobs.js";

const STAGES = { checking: "Checking", timing: "Timing", waiting: "Waiting for a quiet core, to time" };

/** @param {import("./jobs.js").Job} job */
function doing({ started, progress, queued }) {
  if (!progress) return started || !queued?.ahead ? "Starting" : `Waiting for ${counted(queued.ahead, "job")} ahead`;
  const { algorithm, implementation, bytes } = progress.case;
  const size = bytes === null ? "" : ` at ${counted(bytes, "byte")}`;
  const sample = progress.sample === null ? "" : `; latest sample ${progress.sample}`;
  return `${STAGES[progress.stage]} ${algorithm} in ${implementation}${size}${sample}`;
}

/** @param {import("./jobs.js").Job} job */
function newRow({ id, title }) {
  const row = copyOf("#job");
  find(row, ".title", HTMLElement).textContent = title;
  const button = find(row, ".stop", HTMLButtonElement);
  button.ariaLabel = `Stop ${title}`;
  // The second click of a double one may fall on the row that has just moved here.
  button.addEventListener("click", ({ detail: clicks }) => clicks <= 1 && stop(id));
  return row;
}

export function setUpUnderway() {
  const strip = find(document, "#underway", HTMLElement);
  /** @type {Map<number, HTMLElement>} */
  const rows = new Map();
  const show = () => {
    const underway = jobs.filter((job) => !hasEnded(job));
    for (const [id, row] of rows) {
      if (underway.some((job) => job.id === id)) continue;
      if (row.contains(document.activeElement)) find(document, "section:not([hidden]) .output", HTMLElement).focus();
      row.remove();
      rows.delete(id);
    }
    for (const job of underway) {
      const row = rows.get(job.id) ?? strip.appendChild(newRow(job));
      rows.set(job.id, row);
      find(row, ".doing", HTMLElement).textContent = doing(job);
      find(row, "progress", HTMLProgressElement).value = job.progress?.done ?? 0;
    }
  };
  news.addEventListener("change", show);
  news.addEventListener("progress", show);
  show();
}
