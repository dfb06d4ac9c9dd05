// What this tab remembers across a reload. It is keyed by the token, since a job's id means nothing to another server.

import { find } from "./dom.js";

/**
 * @template Value
 * @param {string} name
 * @param {Value} otherwise
 * @returns {Value}
 */
export function recall(name, otherwise) {
  try {
    return JSON.parse(sessionStorage.getItem(`${location.search} ${name}`) ?? "null") ?? otherwise;
  } catch {
    return otherwise;
  }
}

/**
 * @param {string} name
 * @param {unknown} value
 */
export function remember(name, value) {
  try {
    sessionStorage.setItem(`${location.search} ${name}`, JSON.stringify(value));
  } catch {
    // Storage is full or forbidden. The page works without it.
  }
}

/**
 * Fills a panel's finished form as it was left, tells its listeners, and saves each later change.
 * @param {HTMLElement} panel
 */
export function keepForm(panel) {
  const [form, name] = [find(panel, "form", HTMLFormElement), `${panel.dataset["panel"]} form`];
  const parts = [...form.querySelectorAll("details, [name]:not([data-own-memory])")].map((element) => {
    if (element instanceof HTMLDetailsElement) return { element, property: "open" };
    return { element, property: element.matches("[type=checkbox], [type=radio]") ? "checked" : "value" };
  });
  /** @type {unknown[]} */
  const saved = recall(name, []);
  if (saved.length === parts.length) parts.forEach(({ element, property }, index) => Reflect.set(element, property, saved[index]));
  const save = () => remember(name, parts.map(({ element, property }) => Reflect.get(element, property)));
  for (const kind of ["input", "change", "toggle"]) form.addEventListener(kind, save, { capture: true });
  form.dispatchEvent(new Event("change"));
}
