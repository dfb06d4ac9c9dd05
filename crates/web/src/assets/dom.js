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

/**
 * A new copy of a template's element.
 * @param {string} selector
 */
export function copyOf(selector) {
  return find(document.importNode(find(document, selector, HTMLTemplateElement).content, true), "*", HTMLElement);
}

/**
 * What parts the items of a field, by its `data-list`. A rate such as 1,500/s stays whole, to be refused rather than read as two.
 * @type {Record<string, RegExp>}
 */
const COMMAS = { plain: /,/, rates: /(?<!\d),|,(?!\d{3})/ };

/**
 * The fields that are filled in, other than the libraries, as a request takes them.
 * @param {HTMLFormElement} form
 */
export function filledFields(form) {
  const filled = [...new FormData(form)].filter(([name, value]) => name !== "library" && String(value).trim() !== "");
  const fields = filled.map(([name, value]) => {
    const input = find(form, `[name="${name}"]`, HTMLElement);
    const comma = COMMAS[input.dataset["list"] ?? ""];
    const items = comma && String(value).split(comma).map((item) => item.trim()).filter(Boolean);
    return [name, input.matches("[type=checkbox]") || (items ?? value)];
  });
  return Object.fromEntries(fields);
}

/**
 * Radio buttons, of which the first is chosen.
 * @param {string} name
 * @param {{value: string, label: string, note: string}[]} options
 */
export function radioButtons(name, options) {
  return options.map(({ value, label, note }, index) => {
    const button = make("input", { type: "radio", name, value, checked: index === 0 });
    return make("label", {}, button, label, make("small", {}, note));
  });
}

/**
 * With the date, unless that is today's.
 * @param {number | string} moment
 */
export function timeOfDay(moment) {
  const date = new Date(moment);
  const time = date.toTimeString().slice(0, 8);
  return date.toDateString() === new Date().toDateString() ? time : `${date.toLocaleDateString("en-GB", { dateStyle: "medium" })} ${time}`;
}
