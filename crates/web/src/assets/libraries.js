// The libraries that this machine has, to tick, and the reason for each that it lacks.

import { copyOf, find, make } from "./dom.js";

/**
 * Gives a function for the names to send. It gives none for the usual choice, which the server then makes.
 * @param {HTMLFormElement} form
 * @param {import("./server.js").Library[]} libraries
 * @param {string} [whenNone] What it means that none is ticked. With this, that is the usual choice.
 */
export function pickLibraries(form, libraries, whenNone) {
  const picker = copyOf("#libraries");
  find(form, ".place-for-libraries", HTMLElement).replaceWith(picker);
  const present = libraries.filter(({ missing }) => missing === null);
  const boxes = present.map(({ name, default: isUsual }) =>
    make("input", { type: "checkbox", name: "library", value: name, defaultChecked: isUsual && !whenNone }),
  );
  find(picker, ".choices", HTMLElement).append(...boxes.map((box) => make("label", {}, box, ` ${box.value}`)));
  const absences = libraries.flatMap(({ name, missing }) => (missing === null ? [] : make("li", {}, make("b", {}, name), `: ${missing}`)));
  find(picker, "ul", HTMLElement).append(...absences);
  find(picker, ".missing", HTMLElement).hidden = absences.length === 0;

  const ticked = () => boxes.filter((box) => box.checked).map((box) => box.value);
  form.addEventListener("change", () => {
    const names = ticked();
    const summary = names.length > 2 ? `${names.length} of ${boxes.length}` : names.join(", ");
    find(picker, ".count", HTMLElement).textContent = summary || (whenNone ?? "none");
  });
  for (const button of picker.querySelectorAll("button")) {
    button.addEventListener("click", () => {
      for (const box of boxes) box.checked = button.value === "usual" && box.defaultChecked;
      form.dispatchEvent(new Event("change"));
    });
  }
  return () => {
    if (ticked().length === 0 && !whenNone) throw new Error("choose at least one library");
    return boxes.every((box) => box.checked === box.defaultChecked) ? [] : ticked();
  };
}
