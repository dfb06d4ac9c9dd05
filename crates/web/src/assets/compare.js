// The panel that takes in files, and compares or reports them.

import { field, find, panelNamed } from "./dom.js";
import { ended, start } from "./jobs.js";
import { keepForm } from "./memory.js";
import { Output } from "./output.js";
import { ask } from "./server.js";
import { setUpSides } from "./sides.js";

/**
 * @param {string} name
 * @param {Blob} contents
 */
async function upload(name, contents) {
  const reader = new FileReader();
  reader.readAsDataURL(new Blob([contents]));
  await new Promise((resolve) => reader.addEventListener("loadend", resolve));
  if (reader.error) throw new Error(`'${name}' cannot be read; add a file, not a folder`);
  return { name, base64: String(reader.result).split(",")[1] ?? "" };
}

/** @param {import("./sides.js").Source} source */
async function uploadAgain({ id, name }) {
  return upload(name, await (await ask(`/jobs/${id}/results.json`)).blob());
}

/**
 * Calls `take` with the files that are dropped anywhere on the page, or on a report in one of its frames.
 * @param {(files: File[]) => void} take
 */
function onDrop(take) {
  for (const kind of /** @type {const} */ (["dragover", "drop"])) {
    addEventListener(kind, (event) => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      if (kind === "drop") take([...event.dataTransfer.files]);
    });
  }
  addEventListener("message", ({ source, data }) => {
    const isOwn = [...document.querySelectorAll("iframe")].some((frame) => frame.contentWindow === source);
    if (isOwn && Array.isArray(data?.dropped)) take(data.dropped);
  });
}

/** @param {import("./server.js").Catalog} catalog */
export function setUpCompare({ file_bytes: mostBytes }) {
  const { panel, form } = panelNamed("compare");
  const [output, chosen] = [new Output(panel, ["report", "compare"]), setUpSides(form)];

  /** @param {File} file */
  async function add(file) {
    if (file.size > mostBytes) {
      throw new Error(`'${file.name}' is over the page's limit of ${mostBytes / 2 ** 20} MiB for a file; use the command line`);
    }
    await ended(await start({ kind: "report", files: [await upload(file.name, file)] }));
  }

  /**
   * Each is a job of its own, so that one bad file costs the others nothing. They go singly, since the queue is short.
   * @param {File[]} files
   */
  function take(files) {
    if (files.length === 0) return;
    location.hash = "compare";
    output.attempt(async (refuse) => {
      for (const file of files.sort((a, b) => a.lastModified - b.lastModified)) await add(file).catch(refuse);
    });
  }

  /** @param {boolean} isReport */
  async function send(isReport) {
    const sides = chosen();
    if (new Set(sides.map(({ id }) => id)).size < 2) throw new Error("choose two different sides; add a file, or measure something first");
    const names = [field(form, "old-library").trim(), field(form, "new-library").trim()];
    if (!isReport && names.filter(Boolean).length === 1) throw new Error("name a library for both sides, or for neither");
    const files = await Promise.all(sides.map(uploadAgain));
    await start(isReport ? { kind: "report", files } : { kind: "compare", old: files[0], new: files[1], match: names[0] ? names : null });
  }

  const [picker, pasted] = [find(form, "#files", HTMLInputElement), find(form, "#pasted", HTMLTextAreaElement)];
  picker.addEventListener("change", () => {
    take([...(picker.files ?? [])]);
    picker.value = "";
  });
  find(form, "#add-pasted", HTMLElement).addEventListener("click", () => {
    if (pasted.value.trim() === "") output.attempt((refuse) => refuse("paste a tool's output first"));
    else take([new File([pasted.value], "pasted")]);
  });
  onDrop(take);
  keepForm(panel);
  form.addEventListener("submit", ({ submitter }) => output.attempt(() => send(submitter?.getAttribute("value") === "report")));
}
