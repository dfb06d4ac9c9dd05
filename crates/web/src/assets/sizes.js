// Shows, under a form's field of sizes, how the server reads it.

import { find } from "./dom.js";
import { post } from "./server.js";

/** @param {HTMLFormElement} form */
export function showSizesAsRead(form) {
  const [input, reading] = [find(form, '[name="sizes"]', HTMLInputElement), find(form, ".reading", HTMLElement)];
  /** @type {string | undefined} */
  let asked;
  const show = async () => {
    const text = input.value;
    if (text === asked) return;
    [asked, reading.ariaBusy] = [text, "true"];
    /** @type {{sizes: {name: string}[], warning: string | null, problem: string | null}} */
    const { sizes, warning, problem } = await post("/sizes", text).catch(({ message }) => ({ sizes: [], problem: message }));
    if (text !== asked) return;
    reading.ariaBusy = "false";
    reading.textContent = problem ?? warning ?? `Read as ${sizes.map(({ name }) => name).join(", ")}.`;
    reading.classList.toggle("bad", Boolean(problem));
    reading.classList.toggle("doubtful", Boolean(warning));
  };
  form.addEventListener("input", show);
  form.addEventListener("change", show);
}
