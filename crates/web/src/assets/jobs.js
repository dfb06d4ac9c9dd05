// Sends jobs to the server, and shows their progress and their reports.

import { counted, find, make } from "./dom.js";

/**
 * @typedef {{name: string, class: string, encrypts: boolean, standing: string, reason: string}} Algorithm
 * @typedef {{
 *   algorithms: Algorithm[],
 *   implementations: {name: string, default: boolean, missing: string | null}[],
 *   studies: {name: string, title: string}[],
 *   uses: {name: string, algorithms: string[]}[],
 *   options: {name: string, label: string, takes: "switch" | "one" | "list", help: string, default: string}[],
 *   file_bytes: number,
 * }} Catalog
 * @typedef {{algorithm: string, implementation: string, operation: string, bytes: number | null}} Case
 * @typedef {{event: "progress", stage: keyof typeof STAGES, done: number, case: Case, sample: string | null}} Progress
 * @typedef {{bytes: number, start: string}} Excerpt
 * @typedef {{
 *   event: "round_trip", algorithm: string, implementation: string, key: string, iv: string, matches: boolean,
 *   padding_bytes: number, tag_bytes: number, original: Excerpt, encrypted: Excerpt, decrypted: Excerpt,
 * }} RoundTrip
 * @typedef {{event: "pictures", width: number, height: number, pictures: {name: string, rgb: string}[]}} Pictures
 * @typedef {{event: "done", files: string[], failures: number, stopped: boolean}} Done
 * @typedef {{event: "queued", id: number, ahead: number} | {event: "started"} | {event: "error", message: string}
 *   | Progress | RoundTrip | Pictures | Done} JobEvent
 */

const STAGES = { checking: "Checking", timing: "Timing", waiting: "Waiting for a quiet core, to time" };
/** @type {Record<string, string>} */
const FORMATS = {
  "report.html": "HTML", "report.md": "Markdown", "report.tex": "LaTeX", "report.csv": "CSV", "results.json": "results file",
};
const GONE = "the server does not answer; start `ciphergauge serve` again, and open the address that it prints";

/** Told the title and the path of each results file that this tab has measured. */
export const measured = new EventTarget();

/**
 * A refusal is thrown with the server's reason.
 * @param {string} path
 * @param {RequestInit} [options]
 */
export async function ask(path, options) {
  const response = await fetch(path + location.search, options).catch(() => Promise.reject(new Error(GONE)));
  if (!response.ok) throw new Error(await response.text());
  return response;
}

/**
 * Runs a job to its end. Aborting `signal` cancels it, and so does leaving the page.
 * @param {object} request
 * @param {AbortSignal} signal
 * @param {(event: JobEvent) => void} hear
 */
export async function follow(request, signal, hear) {
  const leaving = new AbortController();
  addEventListener("pagehide", () => leaving.abort(), { signal });
  const { body } = await ask("/jobs", {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify(request),
    signal: AbortSignal.any([signal, leaving.signal]),
  });
  const reader = body?.pipeThrough(new TextDecoderStream()).getReader();
  let [rest, isDone] = ["", false];
  for (let piece; (piece = (await reader?.read().catch(() => undefined))?.value) !== undefined; ) {
    const lines = (rest + piece).split("\n");
    rest = lines.pop() ?? "";
    for (const event of lines.map((line) => /** @type {JobEvent} */ (JSON.parse(line)))) {
      signal.throwIfAborted();
      if (event.event === "error") throw new Error(event.message);
      isDone = event.event === "done";
      hear(event);
    }
  }
  if (!isDone) throw new Error(GONE);
}

/** @param {unknown} error */
export function describe(error) {
  return `Error: ${error instanceof Error ? error.message : String(error)}`;
}

/** A panel's place for its job. The last report stays until there is a new one. */
export class JobView {
  #view = find(document.importNode(find(document, "#job", HTMLTemplateElement).content, true), ".job", HTMLElement);
  #status = find(this.#view, ".status", HTMLElement);
  #progress = find(this.#view, "progress", HTMLProgressElement);
  #stop = find(this.#view, ".stop", HTMLButtonElement);
  #downloads = find(this.#view, ".downloads", HTMLElement);
  #doing = find(this.#view, ".doing", HTMLElement);
  #alarm = find(this.#view, ".alarm", HTMLElement);
  #current = new AbortController();
  #id = 0;
  #panel;

  /** @param {HTMLElement} panel */
  constructor(panel) {
    this.#panel = panel;
    find(panel, ".output", HTMLElement).append(this.#view);
    // A refusal means that the job has just ended, and a lost server is reported by the job itself.
    this.#stop.addEventListener("click", () => ask(`/jobs/${this.#id}`, { method: "DELETE" }).catch(() => undefined));
  }

  /**
   * Cancels the panel's earlier job, if that still runs.
   * @param {object} request
   * @param {{title?: string, hear?: (event: JobEvent) => void}} [options] A title lists the results for comparing.
   */
  async run(request, { title, hear } = {}) {
    this.#current.abort();
    const { signal } = (this.#current = new AbortController());
    this.#progress.value = 0;
    this.#show("Starting");
    try {
      await follow(request, signal, (event) => {
        hear?.(event);
        this.#hear(event, title);
      });
    } catch (error) {
      if (!signal.aborted) this.fail(error);
    }
  }

  /** @param {unknown} error */
  fail(error) {
    this.#show(this.#view.querySelector("iframe") ? "The earlier report:" : "");
    this.#alarm.textContent = describe(error);
    this.#alarm.scrollIntoView({ block: "nearest" });
  }

  /** Removes the report. */
  clear() {
    this.#view.querySelector("iframe")?.remove();
    this.#downloads.replaceChildren();
  }

  /**
   * @param {string} status
   * @param {boolean} [isBusy]
   */
  #show(status, isBusy = false) {
    if (!isBusy && document.activeElement === this.#stop) this.#view.focus();
    this.#panel.querySelector(".welcome")?.remove();
    this.#view.hidden = false;
    this.#status.textContent = status;
    this.#status.classList.remove("bad");
    this.#progress.hidden = this.#stop.hidden = !isBusy;
    this.#downloads.hidden = isBusy;
    this.#doing.textContent = this.#alarm.textContent = "";
    const frame = this.#view.querySelector("iframe");
    if (frame) frame.hidden = isBusy;
  }

  /**
   * @param {JobEvent} event
   * @param {string | undefined} title
   */
  #hear(event, title) {
    if (event.event === "queued") {
      this.#show(event.ahead === 0 ? "Starting" : `Waiting for ${counted(event.ahead, "job")} ahead`, true);
      if (this.#id !== event.id) this.#view.scrollIntoView({ block: "nearest" });
      this.#id = event.id;
    } else if (event.event === "started") {
      this.#show("Running", true);
    } else if (event.event === "progress") {
      const { algorithm, implementation, bytes } = event.case;
      const size = bytes === null ? "" : ` at ${counted(bytes, "byte")}`;
      const sample = event.sample === null ? "" : `; latest sample ${event.sample}`;
      this.#progress.value = event.done;
      this.#doing.textContent = `${STAGES[event.stage]} ${algorithm} in ${implementation}${size}${sample}`;
    } else if (event.event === "done") {
      this.#finish(event, title);
    }
  }

  /**
   * @param {Done} done
   * @param {string | undefined} title
   */
  #finish({ files, failures, stopped }, title) {
    if (files.length === 0) {
      this.#show(`Stopped before the first figure.${this.#view.querySelector("iframe") ? " The earlier report:" : ""}`);
      return;
    }
    const path = (/** @type {string} */ name) => `/jobs/${this.#id}/${name}`;
    const report = path("report.html") + location.search;
    const link = (/** @type {string} */ name) =>
      make("a", { href: path(name) + location.search, download: name }, FORMATS[name] ?? name);
    this.clear();
    this.#show(`${stopped ? "Stopped early" : "Done"}${failures > 0 ? `; ${counted(failures, "case")} failed` : ""}.`);
    this.#status.classList.toggle("bad", failures > 0);
    this.#downloads.append("Download:", ...files.map(link), make("a", { href: report, target: "_blank" }, "Open in a new tab"));
    this.#view.append(make("iframe", { title: "Report", src: report }));
    if (title) measured.dispatchEvent(new CustomEvent("results", { detail: { title, path: path("results.json") } }));
  }
}
