// What there is to compare, and which of those is the old side and which the new.

import { find, make, timeOfDay } from "./dom.js";
import { jobs, news } from "./jobs.js";
import { recall, remember } from "./memory.js";

/** @typedef {{id: number, name: string, started: string | null, isFile: boolean}} Source */

const SOUNDS_OLD = /(^|[^a-z])(old|before|base|baseline)([^a-z]|$)/i;
const SOUNDS_NEW = /(^|[^a-z])(new|after|head)([^a-z]|$)/i;

/**
 * The measured jobs, and the files that the server could read.
 * @returns {Source[]}
 */
function allSources() {
  const names = new Set();
  return jobs.flatMap(({ id, kind, title, subjects, done }) => {
    const isFile = kind === "report" && subjects.length === 1;
    if (!done?.files.includes("results.json") || !(isFile || ["run", "advise", "study"].includes(kind))) return [];
    // The server takes a slash to end a folder's name.
    const plain = isFile ? subjects.join("") : title.replace(/[/\\]/g, " ").slice(0, 60);
    const name = names.has(plain) ? `(${id}) ${plain}` : plain;
    names.add(plain);
    return [{ id, name, started: done.started, isFile }];
  });
}

/**
 * Negative if `a` is the older, by the files' names or else by when the runs began.
 * @param {Source} a
 * @param {Source} b
 */
function byAge(a, b) {
  const newness = (/** @type {Source} */ { name, isFile }) => (isFile ? Number(SOUNDS_NEW.test(name)) - Number(SOUNDS_OLD.test(name)) : 0);
  return newness(a) - newness(b) || startedApart(a, b);
}

/**
 * Zero unless both record their start.
 * @param {Source} a
 * @param {Source} b
 */
function startedApart(a, b) {
  return Date.parse(a.started ?? "") - Date.parse(b.started ?? "") || 0;
}

/**
 * Gives a function for the chosen sources, the old first. The latest two take the sides when one arrives or leaves them.
 * @param {HTMLFormElement} form
 */
export function setUpSides(form) {
  const selects = ["old", "new"].map((name) => find(form, `[name="${name}"]`, HTMLSelectElement));
  /** @type {{sides: number[], known: number[], removed: number[]}} */
  const state = recall("sides", { sides: [], known: [], removed: [] });
  const sources = () => allSources().filter(({ id }) => !state.removed.includes(id));
  const chosen = () => state.sides.flatMap((side) => sources().filter(({ id }) => id === side));
  const label = (/** @type {Source} */ { name, started }) => (started ? `${name}, ${timeOfDay(started)}` : name);

  /** @param {Source} source */
  function row(source) {
    const onclick = () => {
      state.removed.push(source.id);
      show();
    };
    return make("li", {}, label(source), make("button", { type: "button", ariaLabel: `Remove ${source.name}`, onclick }, "×"));
  }

  function show() {
    const all = sources();
    if (all.some(({ id }) => !state.known.includes(id)) || chosen().length < 2) state.sides = all.slice(-2).sort(byAge).map(({ id }) => id);
    state.known = all.map(({ id }) => id);
    remember("sides", state);
    find(form, "#sources", HTMLElement).replaceChildren(...all.map(row));
    find(form, "#sides", HTMLElement).hidden = all.length < 2;
    selects.forEach((select, side) => {
      select.replaceChildren(...all.map((source) => new Option(label(source), String(source.id), false, source.id === state.sides[side])));
    });
    const [old, young] = chosen();
    find(form, "#order", HTMLElement).textContent = old && young && startedApart(old, young) > 0 ? "The new side was measured before the old." : "";
  }

  for (const select of selects) {
    select.addEventListener("change", () => {
      state.sides = selects.map(({ value }) => Number(value));
      show();
    });
  }
  find(form, "#swap", HTMLElement).addEventListener("click", () => {
    state.sides.reverse();
    show();
  });
  news.addEventListener("change", show);
  show();
  return chosen;
}
