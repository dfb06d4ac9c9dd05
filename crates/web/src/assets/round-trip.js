// The panel that shows a message and a picture encrypted.

import { counted, field, find, make, panelNamed } from "./dom.js";
import { JobView, describe, follow } from "./jobs.js";

/** A name that matches is offered as an algorithm and a mode; any other has no modes. */
const MODE = /^(.+)-(ecb|cbc|cfb|ofb|ctr|xts|gcm-siv|gcm|ccm|ocb)$/;
const FIRST_CHOICE = { cipher: "aes-128", mode: "aes-128-cbc" };

/**
 * @param {string} caption
 * @param {import("./jobs.js").Excerpt} excerpt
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

/**
 * @param {import("./jobs.js").RoundTrip} trip
 * @param {boolean} isText
 */
function showTrip(trip, isText) {
  const verdict = find(document, "#verdict", HTMLElement);
  verdict.textContent = trip.matches ? "The decrypted bytes match the original" : "The decrypted bytes DO NOT match the original";
  verdict.className = trip.matches ? "good" : "bad";
  find(document, "#texts", HTMLElement).replaceChildren(
    bytesFigure("Original", trip.original, isText),
    bytesFigure("Encrypted", trip.encrypted, false),
    bytesFigure("Decrypted", trip.decrypted, isText),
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
  find(document, "#trip", HTMLElement).hidden = false;
}

/** @param {import("./jobs.js").Pictures} event */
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
 * @param {import("./jobs.js").Catalog} catalog
 */
export function setUpRoundTrip({ algorithms, implementations }) {
  const { panel, form } = panelNamed("round-trip");
  const view = new JobView(panel);
  const select = (/** @type {string} */ name) => find(form, `[name="${name}"]`, HTMLSelectElement);
  const [cipher, mode] = [select("cipher"), select("mode")];
  const ciphers = algorithms.filter((each) => each.encrypts).map((each) => {
    const [, stem = each.name, ending = "none"] = MODE.exec(each.name) ?? [];
    return { ...each, stem, ending: ending === "none" ? ending : ending.toUpperCase() };
  });
  const stems = [...new Set(ciphers.map(({ stem }) => stem))].sort(new Intl.Collator("en", { numeric: true }).compare);
  cipher.append(...stems.map((stem) => new Option(stem, stem, false, stem === FIRST_CHOICE.cipher)));
  select("implementation").append(...implementations.filter((each) => !each.missing).map(({ name }) => new Option(name)));

  const showStanding = () => {
    const chosen = ciphers.find(({ name }) => name === mode.value);
    const standing = make("b", { className: chosen?.standing ?? "" }, chosen?.standing ?? "");
    find(form, "#standing", HTMLElement).replaceChildren(standing, `: ${chosen?.reason}`);
  };
  const offerModes = () => {
    const last = mode.selectedOptions[0]?.text;
    const modes = ciphers.filter(({ stem }) => stem === cipher.value);
    const isKept = (/** @type {string} */ name, /** @type {string} */ ending) => (last ? ending === last : name === FIRST_CHOICE.mode);
    mode.replaceChildren(...modes.map(({ name, ending }) => new Option(ending, name, false, isKept(name, ending))));
    showStanding();
  };
  const showSource = () => {
    for (const input of [find(form, "textarea", HTMLTextAreaElement), find(form, '[name="size"]', HTMLInputElement)]) {
      input.hidden = input.disabled = field(form, "source") !== input.name;
    }
  };

  let [drawing, drawn] = [new AbortController(), ""];
  const drawPictures = async () => {
    if (drawn === cipher.value) return;
    drawing.abort();
    [drawing, drawn] = [new AbortController(), cipher.value];
    const [{ signal }, status] = [drawing, find(panel, "#picture-status", HTMLElement)];
    try {
      await follow({ kind: "picture", algorithm: mode.options[0]?.value }, signal, (event) => {
        status.textContent = event.event === "queued" && event.ahead > 0 ? "The picture waits for the jobs ahead of it." : "";
        if (event.event === "pictures") showPictures(event);
      });
    } catch (error) {
      if (!signal.aborted) [status.textContent, drawn] = [describe(error), ""];
    }
  };

  cipher.addEventListener("change", offerModes);
  cipher.addEventListener("change", drawPictures);
  mode.addEventListener("change", showStanding);
  form.addEventListener("change", showSource);
  form.addEventListener("submit", () => {
    const source = field(form, "source");
    const implementation = field(form, "implementation") || null;
    find(panel, "#trip", HTMLElement).hidden = true;
    view.clear();
    return view.run(
      { kind: "round_trip", algorithm: mode.value, implementation, [source]: field(form, source) },
      { hear: (event) => event.event === "round_trip" && showTrip(event, source === "text") },
    );
  });
  offerModes();
  showSource();
  return drawPictures;
}
