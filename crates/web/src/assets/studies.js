// The panel that repeats a paper's experiment.

import { filledFields, find, panelNamed, radioButtons } from "./dom.js";
import { keepForm } from "./memory.js";
import { Output } from "./output.js";

/** @param {import("./server.js").Catalog} catalog */
export function setUpStudies({ studies }) {
  const { panel, form } = panelNamed("studies");
  const output = new Output(panel, ["study"]);
  const options = studies.map(({ name, title }) => ({ value: name, label: title, note: name }));
  find(form, ".options", HTMLElement).append(...radioButtons("study", options));
  keepForm(panel);
  form.addEventListener("submit", () => output.submit({ kind: "study", ...filledFields(form) }));
}
