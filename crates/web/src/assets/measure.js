// The panel that chooses algorithms, libraries and sizes.

import { counted, field, find, make, panelNamed } from "./dom.js";
import { JobView } from "./jobs.js";

const FIRST_CHOICE = ["aes-128-gcm", "chacha20-poly1305"];
const STANDINGS = ["recommended", "legacy", "broken", "research"];

/** @param {string} text */
function squeezed(text) {
  return text.toLowerCase().replace(/[^a-z0-9]/g, "");
}

/**
 * A searchable list, with the chosen ones shown above it. Gives their names, which it keeps up to date.
 * @param {import("./jobs.js").Algorithm[]} algorithms
 */
function algorithmPicker(algorithms) {
  const chosen = new Set(FIRST_CHOICE);
  const [search, list] = [find(document, "#search", HTMLInputElement), find(document, "#algorithms", HTMLElement)];
  const place = (/** @type {import("./jobs.js").Algorithm} */ each) =>
    2 * STANDINGS.indexOf(each.standing) + Number(each.class !== "aead");
  const rows = [...algorithms].sort((a, b) => place(a) - place(b)).map(({ name, standing, reason, class: kind }) => {
    const box = make("input", { type: "checkbox", value: name, tabIndex: -1 });
    box.addEventListener("change", () => choose(name, box.checked));
    const row = make("label", { title: reason }, box, name, make("small", { className: standing }, standing));
    const alias = name.startsWith("des-ede") ? "3des tripledes" : "";
    return { name, box, row, words: `${squeezed(name)} ${kind} ${standing} ${alias}` };
  });
  let found = rows;

  /**
   * @param {string} name
   * @param {boolean} isChosen
   */
  function choose(name, isChosen) {
    if (isChosen) chosen.add(name);
    else chosen.delete(name);
    showChosen();
  }

  function showChosen() {
    for (const { name, box } of rows) box.checked = chosen.has(name);
    const chip = (/** @type {string} */ name) => {
      const button = make("button", { type: "button", ariaLabel: `Remove ${name}` }, `${name} ×`);
      button.addEventListener("click", ({ detail: clicks }) => {
        choose(name, false);
        if (clicks === 0) search.focus();
      });
      return button;
    };
    find(document, "#chosen", HTMLElement).replaceChildren(...[...chosen].map(chip));
  }

  function showFound() {
    const words = search.value.split(/\s+/).map(squeezed);
    found = rows.filter((row) => words.every((word) => row.words.includes(word)));
    const isExact = (/** @type {{name: string}} */ { name }) => Number(squeezed(name) === words.join(""));
    found.sort((a, b) => isExact(b) - isExact(a));
    list.replaceChildren(...found.map(({ row }) => row));
    list.scrollTop = 0;
    // The list is one stop for Tab; the arrows move within it.
    found.forEach(({ box }, index) => (box.tabIndex = index === 0 ? 0 : -1));
    const keys = found.length > 0 ? "↓ ↑ move, Space or Enter chooses." : "Enter adds it as typed.";
    find(document, "#found", HTMLElement).textContent = `${found.length} found. ${keys}`;
  }

  /** @param {KeyboardEvent} event */
  function press(event) {
    const at = found.findIndex(({ box }) => box === event.target);
    if (event.key === "ArrowDown") found[at + 1]?.box.focus();
    else if (event.key === "ArrowUp") (found[at - 1]?.box ?? search).focus();
    else if (event.key === "Enter" && at >= 0) found[at]?.box.click();
    else if (event.key === "Enter" && search.value.trim() !== "") {
      choose(found[0]?.name ?? search.value.trim(), true);
      search.select();
    } else return;
    event.preventDefault();
  }

  search.addEventListener("input", showFound);
  search.addEventListener("keydown", press);
  list.addEventListener("keydown", press);
  showChosen();
  showFound();
  return chosen;
}

/** @param {import("./jobs.js").Catalog} catalog */
export function setUpMeasure({ algorithms, implementations, options }) {
  const { panel, form } = panelNamed("measure");
  const [view, chosen] = [new JobView(panel), algorithmPicker(algorithms)];
  const libraries = () => new FormData(form).getAll("library").map(String);
  const countLibraries = () => {
    const names = libraries();
    find(form, "#library-count", HTMLElement).textContent =
      names.length > 2 ? `${names.length} of ${implementations.length}` : names.join(", ") || "none";
  };
  const setAll = (/** @type {string} */ label, /** @type {(name: string) => boolean} */ isWanted) => {
    const onclick = () => {
      for (const box of list.querySelectorAll("input")) box.checked = isWanted(box.value);
      countLibraries();
    };
    return make("button", { type: "button", onclick }, label);
  };
  const list = find(form, "#libraries", HTMLElement);
  const isDefault = (/** @type {string} */ name) => implementations.some((each) => each.name === name && each.default);
  list.before(make("div", { className: "chips" }, setAll("None", () => false), setAll("The usual ones", isDefault)));
  for (const { name, missing } of [...implementations].sort((a, b) => Number(!!a.missing) - Number(!!b.missing))) {
    const box = make("input", { type: "checkbox", name: "library", value: name, checked: isDefault(name), disabled: missing !== null });
    list.append(make("label", {}, box, ` ${name}`, make("small", {}, missing === null ? "" : ` is missing: ${missing}`)));
  }
  list.addEventListener("change", countLibraries);
  countLibraries();

  const others = options.filter(({ name }) => !["algorithms", "implementations"].includes(name));
  for (const { name, label, takes, help, default: usual } of others.filter((each) => !form.elements.namedItem(each.name))) {
    const input = make("input", { name, type: takes === "switch" ? "checkbox" : "text", placeholder: usual, autocomplete: "off" });
    const parts = takes === "switch" ? [input, ` ${label}`] : [label, input];
    find(form, "#more", HTMLElement).append(make("label", {}, ...parts, make("small", {}, help)));
  }

  form.addEventListener("submit", () => {
    if (libraries().length === 0) return view.fail("choose at least one library");
    const given = others.filter(({ name }) => field(form, name).trim() !== "").map(({ name, takes }) => {
      const text = field(form, name);
      const items = text.split(",").map((item) => item.trim()).filter(Boolean);
      return [name, { switch: true, one: text, list: items }[takes]];
    });
    const request = { kind: "run", algorithms: [...chosen], implementations: libraries(), ...Object.fromEntries(given) };
    return view.run(request, { title: chosen.size > 2 ? counted(chosen.size, "algorithm") : [...chosen].join(" and ") });
  });
}
