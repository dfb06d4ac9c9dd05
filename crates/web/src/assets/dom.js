// Finds and makes elements. Text is only ever set as text.

/**
 * The first match, which must be there and of the given kind.
 * @template {Element} Kind
 * @param {ParentNode} parent
 * @param {string} selector
 * @param {new () => Kind} kind
 * @returns {Kind}
 */
export function find(parent, selector, kind) {
  const found = parent.querySelector(selector);
  if (found instanceof kind) return found;
  throw new Error(`the page lacks ${selector}`);
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {...(Node | string)} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

/** @param {string} name */
export function panelNamed(name) {
  const panel = find(document, `[data-panel="${name}"]`, HTMLElement);
  return { panel, form: find(panel, "form", HTMLFormElement) };
}

/**
 * The value of a form's field; empty if it has none.
 * @param {HTMLFormElement} form
 * @param {string} name
 */
export function field(form, name) {
  return String(new FormData(form).get(name) ?? "");
}

/**
 * Such as "1 case" or "1,200 cases".
 * @param {number} count
 * @param {string} noun
 */
export function counted(count, noun) {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}
