// The two panels that time chosen algorithms: one call after another, and under a load.

import { pickAlgorithms } from "./algorithms.js";
import { filledFields, find, make, panelNamed } from "./dom.js";
import { start } from "./jobs.js";
import { pickLibraries } from "./libraries.js";
import { keepForm } from "./memory.js";
import { Output } from "./output.js";
import { showSizesAsRead } from "./sizes.js";

/**
 * @param {import("./server.js").Catalog} catalog
 * @param {{name: string, kind: string, firstChoice: string[], withoutLibrary?: string, usual?: object}} particulars
 */
function setUpTiming(catalog, { name, kind, firstChoice, withoutLibrary, usual }) {
  const { panel, form } = panelNamed(name);
  const output = new Output(panel, [kind]);
  const algorithms = pickAlgorithms(panel, catalog, firstChoice);
  const libraries = pickLibraries(form, catalog.implementations, withoutLibrary);
  showSizesAsRead(form);
  keepForm(panel);
  const request = () => ({ kind, algorithms: [...algorithms], implementations: libraries(), ...usual, ...filledFields(form) });
  form.addEventListener("submit", () => output.attempt(() => start(request())));
}

/**
 * Each option of a run that the form lacks gets a field under "More options".
 * @param {import("./server.js").Catalog} catalog
 */
export function setUpMeasure(catalog) {
  const { form } = panelNamed("measure");
  const hasField = (/** @type {string} */ name) => ["algorithms", "implementations"].includes(name) || form.elements.namedItem(name);
  for (const { name, label, takes, help, default: usual } of catalog.options.filter((each) => !hasField(each.name))) {
    const input = make("input", { name, type: takes === "switch" ? "checkbox" : "text", placeholder: usual });
    if (takes === "list") input.dataset["list"] = "plain";
    const parts = takes === "switch" ? [input, ` ${label}`] : [label, input];
    find(form, "#more", HTMLElement).append(make("label", {}, ...parts, make("small", {}, help)));
  }
  const [direction, operations] = [find(form, '[name="direction"]', HTMLSelectElement), find(form, '[name="operations"]', HTMLInputElement)];
  for (const kind of ["input", "change"]) form.addEventListener(kind, () => (direction.disabled = operations.value.trim() !== ""));
  const firstChoice = ["aes-128-gcm", "chacha20-poly1305"];
  setUpTiming(catalog, { name: "measure", kind: "run", firstChoice, usual: { budget: "auto" } });
}

/** @param {import("./server.js").Catalog} catalog */
export function setUpLoad(catalog) {
  const usual = catalog.implementations.filter((each) => each.default).map(({ name }) => name);
  const withoutLibrary = catalog.implementations_named ? usual.join(", ") : "the fastest";
  setUpTiming(catalog, { name: "load", kind: "load", firstChoice: ["aes-128-gcm"], withoutLibrary });
}
