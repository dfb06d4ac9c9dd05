// Makes tables sort, filter and fit a phone.

/** A longer table gets a filter. */
const SHORT_TABLE = 12;
/** A longer table shows only this many rows until all are asked for, since laying out thousands takes seconds. */
const PAGE = 200;
const NARROW = "(max-width: 48rem)";

/** @type {Record<string, number>} */
const UNITS = {
  ns: 1, µs: 1e3, us: 1e3, ms: 1e6, s: 1e9, min: 6e10, h: 3.6e12,
  B: 1, kB: 1e3, KB: 1e3, MB: 1e6, GB: 1e9, TB: 1e12, KiB: 2 ** 10, MiB: 2 ** 20, GiB: 2 ** 30, TiB: 2 ** 40,
  bit: 1 / 8, kbit: 1e3 / 8, Mbit: 1e6 / 8, Gbit: 1e9 / 8,
};
const collator = new Intl.Collator("en", { numeric: true });

/**
 * The number that a cell begins with, in the smallest unit of its kind; NaN if it has none.
 * @param {string} text
 */
function quantity(text) {
  const [, digits = "NaN", unit = ""] = /^[~±+<>≤≥ ]*([-−]?\d[\d,]*\.?\d*(?:e[-+]?\d+)?) ?([\p{L}]*)/u.exec(text) ?? [];
  return Number(digits.replaceAll(",", "").replace("−", "-")) * (UNITS[unit] ?? 1);
}

/**
 * Whether a column holds amounts. One that names its rows is set to the left, but may do so by sizes.
 * @param {HTMLTableCellElement} heading
 * @param {string[]} texts
 */
function holdsAmounts(heading, texts) {
  const filled = texts.filter((text) => text !== "");
  const amounts = filled.filter((text) => /^\d[\d,.]*( \S+)?$/.test(text));
  return heading.classList.contains("right") || 2 * amounts.length > filled.length;
}

/**
 * Rows in the order of one column. Cells that have no value come last in both directions.
 * @param {HTMLTableRowElement[]} rows
 * @param {HTMLTableCellElement} heading
 * @param {1 | -1} direction
 */
function sorted(rows, heading, direction) {
  const textOf = (/** @type {HTMLTableRowElement} */ row) => row.cells[heading.cellIndex]?.textContent ?? "";
  const isNumeric = holdsAmounts(heading, rows.map(textOf));
  const keyed = rows.map((row) => {
    const text = textOf(row);
    const value = isNumeric ? quantity(text) : 0;
    return { row, text, value, isBlank: text === "" || Number.isNaN(value) };
  });
  keyed.sort(
    (a, b) => Number(a.isBlank) - Number(b.isBlank) || direction * (a.value - b.value || collator.compare(a.text, b.text)),
  );
  return keyed.map(({ row }) => row);
}

/**
 * A test of a row's text for each word of a filter. A number and a unit count as one word, and match only that amount.
 * @param {string} filter
 * @returns {((text: string) => boolean)[]}
 */
function conditions(filter) {
  const units = Object.keys(UNITS).map((unit) => unit.toLowerCase());
  const terms = filter.toLowerCase().matchAll(/(\d[\d,.]*)\s*(\p{L}+)(?!\S)|\S+/gu);
  return [...terms].flatMap(([term, digits = "", letters]) => {
    if (!letters || !units.some((unit) => unit.startsWith(letters))) {
      return term.split(/\s+/).map((word) => (/** @type {string} */ text) => text.includes(word));
    }
    const amount = new RegExp(`(?<![\\d,.])${digits.replaceAll(".", "\\.")} ?${letters}`);
    return [(/** @type {string} */ text) => amount.test(text)];
  });
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @returns {HTMLElementTagNameMap[Tag]}
 */
function create(tag, properties) {
  return Object.assign(document.createElement(tag), properties);
}

/**
 * Gives each cell its column's heading, which a card shows.
 * @param {HTMLTableElement} table
 */
function nameCells(table) {
  const names = [...table.querySelectorAll("th")].map((heading) => heading.textContent ?? "");
  for (const row of table.tBodies[0]?.rows ?? []) {
    [...row.cells].forEach((cell, column) => (cell.dataset.name = names[column]));
  }
}

/** @param {HTMLTableElement} table */
function enliven(table) {
  const body = table.tBodies[0];
  if (!body || body.rows.length < 2) return;
  let rows = [...body.rows];
  let limit = PAGE;
  const texts = new Map(rows.map((row) => [row, [...row.cells].map((cell) => cell.textContent).join("\t").toLowerCase()]));
  const filter = create("input", { type: "search", placeholder: "Filter rows", ariaLabel: "Filter rows" });
  const status = create("span", { role: "status" });
  const showAll = create("button", { type: "button", textContent: "Show all" });

  const show = (most = limit) => {
    const tests = conditions(filter.value);
    const matching = rows.filter((row) => tests.every((test) => test(texts.get(row) ?? "")));
    const shown = document.createDocumentFragment();
    for (const row of matching.slice(0, most)) shown.append(row);
    body.replaceChildren(shown);
    const [some, all] = [body.rows.length, rows.length].map((count) => count.toLocaleString("en"));
    status.textContent = some === all ? "" : `${some} of ${all} rows`;
    showAll.hidden = matching.length <= most;
  };

  const headings = [...table.querySelectorAll("th")];
  for (const heading of headings) {
    heading.replaceChildren(create("button", { type: "button", textContent: heading.textContent, title: "Sort" }));
    heading.addEventListener("click", () => {
      const isDescending = heading.ariaSort === "ascending";
      for (const each of headings) each.ariaSort = null;
      heading.ariaSort = isDescending ? "descending" : "ascending";
      rows = sorted(rows, heading, isDescending ? -1 : 1);
      show();
    });
  }
  if (rows.length <= SHORT_TABLE) return;
  const controls = create("div", { className: "controls" });
  controls.append(filter, status, showAll);
  table.parentElement?.before(controls);
  filter.addEventListener("input", () => show());
  showAll.addEventListener("click", () => show((limit = Infinity)));
  addEventListener("beforeprint", () => show(Infinity));
  addEventListener("afterprint", () => show());
  show();
}

/**
 * On a narrow screen, a table that does not fit shows each row as a card, so that no figure is out of sight.
 * @param {HTMLTableElement[]} tables
 */
function fit(tables) {
  const frames = tables.flatMap((table) => table.parentElement ?? []);
  for (const frame of frames) frame.classList.remove("cards");
  if (!matchMedia(NARROW).matches) return;
  for (const frame of frames.filter((each) => each.scrollWidth > each.clientWidth)) frame.classList.add("cards");
}

const tables = [...document.querySelectorAll("table")];
tables.forEach(nameCells);
tables.forEach(enliven);
let fittedWidth = innerWidth;
fit(tables);
addEventListener("resize", () => {
  if (innerWidth !== fittedWidth) fit(tables);
  fittedWidth = innerWidth;
});
