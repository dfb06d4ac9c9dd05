// A searchable list of algorithms, with the chosen ones above it. The server does the searching.

import { copyOf, counted, find, make } from "./dom.js";
import { recall, remember } from "./memory.js";
import { describe, post } from "./server.js";

const MOST_CHOSEN_AT_ONCE = 40;

/**
 * Spells the connection that the fields describe. Each one's first option is the usual value, and goes unsaid.
 * @param {HTMLElement} fields
 * @param {import("./server.js").Catalog["tls"]} values
 * @param {(name: string) => void} add
 */
function setUpTls(fields, values, add) {
  const parameters = [...fields.querySelectorAll("select")].flatMap((select) => {
    const key = select.dataset["parameter"];
    const others = values[key ?? ""]?.filter((value) => value !== select.options[0]?.value) ?? [];
    select.append(...others.map((value) => new Option(value)));
    return key ? [{ key, select }] : [];
  });
  find(fields, "button", HTMLElement).addEventListener("click", () => {
    const unusual = parameters.filter(({ select }) => select.selectedIndex > 0).map(({ key, select }) => `${key}=${select.value}`);
    add([find(fields, "select", HTMLSelectElement).value, ...unusual].join(":"));
  });
}

/**
 * Gives the chosen names, which it keeps up to date.
 * @param {HTMLElement} panel
 * @param {import("./server.js").Catalog} catalog
 * @param {string[]} firstChoice
 */
export function pickAlgorithms(panel, catalog, firstChoice) {
  const [picker, key] = [copyOf("#algorithms"), `${panel.dataset["panel"]} algorithms`];
  find(panel, "form", HTMLElement).prepend(picker);
  const [search, list] = [find(picker, ".search", HTMLInputElement), find(picker, ".list", HTMLElement)];
  const [count, chooseAll] = [find(picker, ".found", HTMLElement), find(picker, ".all", HTMLButtonElement)];
  const chosen = new Set(recall(key, firstChoice));
  const boxes = () => [...list.querySelectorAll("input")];

  /**
   * @param {string[]} names
   * @param {boolean} isChosen
   */
  function choose(names, isChosen) {
    for (const name of names) chosen[isChosen ? "add" : "delete"](name);
    remember(key, [...chosen]);
    for (const box of boxes()) box.checked = chosen.has(box.value);
    const chip = (/** @type {string} */ name) => {
      const button = make("button", { type: "button", ariaLabel: `Remove ${name}` }, `${name} ×`);
      button.addEventListener("click", ({ detail: clicks }) => {
        choose([name], false);
        if (clicks === 0) search.focus();
      });
      return button;
    };
    find(picker, ".chosen", HTMLElement).replaceChildren(...[...chosen].map(chip));
  }

  /**
   * The list is one stop for Tab; the arrows move within it.
   * @param {import("./server.js").Algorithm} algorithm
   * @param {number} index
   */
  function row({ name, standing, reason }, index) {
    const box = make("input", { type: "checkbox", value: name, checked: chosen.has(name), tabIndex: index === 0 ? 0 : -1 });
    box.addEventListener("change", () => choose([name], box.checked));
    return make("label", { title: reason }, box, name, make("small", { className: standing }, standing));
  }

  /** Gives the best match. */
  async function showFound() {
    const text = search.value;
    /** @type {{algorithms: import("./server.js").Algorithm[], problem: string | null}} */
    const { algorithms, problem } = await post("/search", text).catch((error) => ({ algorithms: [], problem: describe(error) }));
    const best = text.trim() === "" ? undefined : algorithms[0]?.name;
    if (text !== search.value) return best;
    list.replaceChildren(...algorithms.map(row));
    list.scrollTop = 0;
    count.textContent = problem ?? (best ? `${algorithms.length} found. Enter chooses ${best}.` : `${counted(algorithms.length, "algorithm")}.`);
    chooseAll.hidden = algorithms.length < 2 || algorithms.length > MOST_CHOSEN_AT_ONCE;
    return best;
  }
  let searching = showFound();

  /** @param {KeyboardEvent} event */
  async function press(event) {
    if (!["ArrowDown", "ArrowUp", "Enter"].includes(event.key)) return;
    event.preventDefault();
    if (event.key === "Enter" && event.target === search) search.select();
    const best = await searching;
    const at = boxes().findIndex((box) => box === event.target);
    if (event.key === "ArrowDown") boxes()[at + 1]?.focus();
    else if (event.key === "ArrowUp") (boxes()[at - 1] ?? search).focus();
    else if (at >= 0) boxes()[at]?.click();
    else if (best) choose([best], true);
  }

  search.addEventListener("input", () => (searching = showFound()));
  search.addEventListener("keydown", press);
  list.addEventListener("keydown", press);
  chooseAll.addEventListener("click", () => choose(boxes().map((box) => box.value), true));
  setUpTls(find(picker, ".tls", HTMLElement), catalog.tls, (name) => choose([name], true));
  choose([], true);
  return chosen;
}
