// The panel that shows a message and a picture encrypted.

import { counted, field, find, make, panelNamed } from "./dom.js";
import { keepForm, recall, remember } from "./memory.js";
import { Output } from "./output.js";
import { ask, describe, listen } from "./server.js";

/** A name that matches is offered as an algorithm and a mode; any other has no modes. */
const MODE = /^(.+)-(ecb|cbc|cfb|ofb|ctr|xts|gcm-siv|gcm|ccm|ocb)$/;
const FIRST_CIPHER = "aes-128";
const USUAL_MODE = "CBC";

/**
 * @param {string} caption
 * @param {import("./server.js").Excerpt} excerpt
 * @param {boolean} isText
 */
function bytesFigure(caption, { bytes, start }, isText) {
  const pairs = start.match(/../g) ?? [];
  const isCut = pairs.length < bytes;
  const rows = start.match(/.{1,32}/g) ?? [];
  const box = make("div", { className: "bytes", tabIndex: 0, role: "group", ariaLabel: caption });
  if (isText) {
    const text = new TextDecoder().decode(Uint8Array.from(pairs, (pair) => parseInt(pair, 16)), { stream: isCut });
    box.append(make("p", {}, text + (isCut ? "…" : "")));
  }
  box.append(make("p", {}, rows.join("\n") + (isCut ? "\n…" : "")));
  const size = make("small", {}, ` ${counted(bytes, "byte")}${isCut ? `, the first ${pairs.length} shown` : ""}`);
  return make("figure", {}, make("figcaption", {}, caption, size), box);
}

/** @param {import("./server.js").RoundTrip | undefined} trip */
function showTrip(trip) {
  if (!trip) return;
  const verdict = find(document, "#verdict", HTMLElement);
  verdict.textContent = trip.matches ? "The decrypted bytes match the original" : "The decrypted bytes DO NOT match the original";
  verdict.className = trip.matches ? "good" : "bad";
  find(document, "#texts", HTMLElement).replaceChildren(
    bytesFigure("Original", trip.original, trip.is_text),
    bytesFigure("Encrypted", trip.encrypted, false),
    bytesFigure("Decrypted", trip.decrypted, trip.is_text),
  );
  const facts = [
    `${trip.algorithm} in ${trip.implementation}.`,
    trip.key && `Key ${trip.key}.`,
    trip.iv && `IV ${trip.iv}.`,
    trip.padding_bytes > 0 && `Padding adds ${counted(trip.padding_bytes, "byte")}.`,
    trip.tag_bytes > 0 && `The last ${trip.tag_bytes} encrypted bytes are the tag.`,
    "The times below come from many messages of this size, not from this one trip.",
  ];
  find(document, "#keys", HTMLElement).textContent = facts.filter(Boolean).join(" ");
}

/** @param {import("./server.js").Pictures} event */
function showPictures({ width, height, pictures }) {
  const figures = pictures.map(({ name, rgb }) => {
    const [bytes, image] = [atob(rgb), new ImageData(width, height)];
    image.data.fill(255);
    for (let at = 0; at < bytes.length; at++) image.data[at + Math.floor(at / 3)] = bytes.charCodeAt(at);
    const canvas = make("canvas", { width, height, role: "img", ariaLabel: `A padlock: ${name}` });
    canvas.getContext("2d")?.putImageData(image, 0, 0);
    return make("figure", {}, make("figcaption", {}, name), canvas);
  });
  find(document, "#pictures", HTMLElement).replaceChildren(...figures);
}

/**
 * Gives what to call when the panel is opened.
 * @param {import("./server.js").Catalog} catalog
 */
export function setUpRoundTrip({ algorithms, implementations }) {
  const { panel, form } = panelNamed("round-trip");
  const output = new Output(panel, ["round_trip"], (job) => showTrip(job?.round_trip));
  find(panel, ".report", HTMLElement).before(find(panel, "#trip", HTMLElement));
  const select = (/** @type {string} */ name) => find(form, `[name="${name}"]`, HTMLSelectElement);
  const [cipher, mode] = [select("cipher"), select("mode")];
  const ciphers = algorithms.filter((each) => each.encrypts).map((each) => {
    const [, stem = each.name, ending = "none"] = MODE.exec(each.name) ?? [];
    return { ...each, stem, ending: ending === "none" ? ending : ending.toUpperCase() };
  });
  const stems = [...new Set(ciphers.map(({ stem }) => stem))].sort(new Intl.Collator("en", { numeric: true }).compare);
  cipher.append(...stems.map((stem) => new Option(stem, stem, false, stem === FIRST_CIPHER)));
  select("implementation").append(...implementations.filter((each) => !each.missing).map(({ name }) => new Option(name)));

  // The mode that the user last chose comes back wherever the cipher has it. ECB is never a stand-in.
  let wantedMode = recall("mode", USUAL_MODE);
  const showForm = () => {
    const modes = ciphers.filter(({ stem }) => stem === cipher.value);
    const named = (/** @type {string} */ wanted) => modes.find(({ ending }) => ending === wanted);
    const chosen = named(wantedMode) ?? named(USUAL_MODE) ?? modes.find(({ ending }) => ending !== "ECB");
    mode.replaceChildren(...modes.map((each) => new Option(each.ending, each.name, false, each === chosen)));
    const standing = make("b", { className: chosen?.standing ?? "" }, chosen?.standing ?? "");
    find(form, "#standing", HTMLElement).replaceChildren(standing, `: ${chosen?.reason}`);
    for (const input of [find(form, "textarea", HTMLTextAreaElement), find(form, '[name="size"]', HTMLInputElement)]) {
      input.hidden = input.disabled = field(form, "source") !== input.name;
    }
  };

  // A picture is worth nothing once it is left, so its job is not detached.
  let [drawing, drawn] = [new AbortController(), ""];
  const drawPictures = async () => {
    if (drawn === cipher.value) return;
    drawing.abort();
    [drawing, drawn] = [new AbortController(), cipher.value];
    const [{ signal }, status] = [drawing, find(panel, "#picture-status", HTMLElement)];
    try {
      const body = JSON.stringify({ kind: "picture", algorithm: mode.value });
      await listen(await ask("/jobs", { method: "POST", body, signal }), (event) => {
        if (event.event === "error") throw new Error(event.message);
        status.textContent = event.event === "queued" && event.ahead > 0 ? "The picture waits for the jobs ahead of it." : "";
        if (event.event === "pictures") showPictures(event);
      });
    } catch (error) {
      if (!signal.aborted) [status.textContent, drawn] = [describe(error), ""];
    }
  };

  mode.addEventListener("change", () => remember("mode", (wantedMode = mode.selectedOptions[0]?.text ?? USUAL_MODE)));
  form.addEventListener("change", showForm);
  keepForm(panel);
  form.addEventListener("change", drawPictures);
  form.addEventListener("submit", () => {
    const [source, implementation] = [field(form, "source"), field(form, "implementation") || null];
    return output.submit({ kind: "round_trip", algorithm: mode.value, implementation, [source]: field(form, source) });
  });
  return drawPictures;
}
