// The panel that takes in files, and compares or reports them.

import { field, find, panelNamed } from "./dom.js";
import { JobView, ask, measured } from "./jobs.js";

/** @typedef {{name: string, read: () => Promise<Blob>}} Source */

/**
 * @param {Source} source
 * @returns {Promise<{name: string, base64: string}>}
 */
async function upload({ name, read }) {
  const reader = new FileReader();
  reader.readAsDataURL(new Blob([await read()]));
  await new Promise((resolve) => reader.addEventListener("loadend", resolve));
  if (reader.error) throw new Error(`'${name}' cannot be read; if it has changed, add it again`);
  return { name, base64: String(reader.result).split(",")[1] ?? "" };
}

/** @param {import("./jobs.js").Catalog} catalog */
export function setUpCompare({ file_bytes: mostBytes }) {
  const { panel, form } = panelNamed("compare");
  const view = new JobView(panel);
  const [oldSide, newSide] = [find(form, '[name="old"]', HTMLSelectElement), find(form, '[name="new"]', HTMLSelectElement)];
  /** @type {Source[]} */
  const sources = [];

  /**
   * The latest source becomes the new side, and the one that was there the old.
   * @param {Source} source
   */
  function add({ name, read }) {
    const isTaken = sources.some((each) => each.name === name);
    const label = isTaken ? `(${sources.length + 1}) ${name}` : name;
    sources.push({ name: label, read });
    for (const side of [oldSide, newSide]) side.append(new Option(label));
    [oldSide.selectedIndex, newSide.selectedIndex] = [newSide.selectedIndex, sources.length - 1];
  }

  /**
   * @param {"compare" | "report"} kind
   * @param {Source[]} chosen
   */
  async function send(kind, chosen) {
    try {
      const files = await Promise.all(chosen.map(upload));
      const names = [field(form, "old-library").trim(), field(form, "new-library").trim()];
      if (kind === "compare" && names.filter(Boolean).length === 1) throw new Error("name a library for both sides, or for neither");
      await view.run(kind === "report" ? { kind, files } : { kind, old: files[0], new: files[1], match: names[0] ? names : null });
    } catch (error) {
      view.fail(error);
    }
  }

  /**
   * Shows at once what was read from them.
   * @param {File[]} files
   */
  function take(files) {
    location.hash = "compare";
    const large = files.find((file) => file.size > mostBytes);
    if (large) return view.fail(`'${large.name}' is over the page's limit of ${mostBytes / 2 ** 20} MiB for a file; use the command line`);
    for (const file of files) add({ name: file.name, read: async () => file });
    return files.length > 0 ? send("report", sources.slice(-files.length)) : undefined;
  }

  const [picker, pasted] = [find(form, "#files", HTMLInputElement), find(form, "#pasted", HTMLTextAreaElement)];
  picker.addEventListener("change", () => {
    take([...(picker.files ?? [])]);
    picker.value = "";
  });
  find(form, "#add-pasted", HTMLElement).addEventListener("click", () => {
    if (pasted.value.trim() === "") view.fail("paste a tool's output first");
    else take([new File([pasted.value], "pasted")]);
  });
  for (const kind of /** @type {const} */ (["dragover", "drop"])) {
    addEventListener(kind, (event) => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      if (kind === "drop") take([...event.dataTransfer.files]);
    });
  }
  measured.addEventListener("results", (event) => {
    const { title, path } = /** @type {CustomEvent<{title: string, path: string}>} */ (event).detail;
    // The server takes a slash to end a folder's name, and the last point to begin the extension.
    const name = `${new Date().toTimeString().slice(0, 8)} ${title.replace(/[/\\.]/g, "-").slice(0, 60)}`;
    add({ name, read: async () => (await ask(path)).blob() });
  });
  form.addEventListener("submit", ({ submitter }) => {
    const chosen = [...new Set([oldSide, newSide].flatMap((side) => sources[side.selectedIndex] ?? []))];
    if (submitter?.getAttribute("value") === "report") return send("report", chosen);
    return chosen.length === 2 ? send("compare", chosen) : view.fail("choose two different sides; add a file, or measure something first");
  });
}
