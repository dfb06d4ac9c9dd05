// Gives charts hover values, legends that switch series, and buttons that save them.

const MARGIN = 16;
const FONTS = "Helvetica, Arial, sans-serif";
/** Enough for print. */
const PNG_SCALE = 3;
/** Characters, well within what file systems allow. */
const LONGEST_NAME = 120;
/** How long a browser is given to read a file that is saved. */
const DOWNLOAD_MS = 60_000;

/** @param {HTMLButtonElement} button An entry of a legend. */
function switchSeries(button) {
  const isOff = button.ariaPressed === "true";
  button.ariaPressed = String(!isOff);
  for (const mark of button.closest("figure")?.querySelectorAll(`[data-series="${button.value}"]`) ?? []) {
    mark.classList.toggle("off", isOff);
  }
}

const tip = Object.assign(document.createElement("div"), { className: "tip", role: "tooltip", hidden: true });

/** @param {PointerEvent} event */
function pointAt({ target, clientX, clientY }) {
  const mark = target instanceof Element ? target.closest("[data-series]") : null;
  tip.hidden = !mark;
  if (!mark) return;
  // The browser would show a title as well, though late and never under a finger.
  const title = mark.querySelector("title");
  if (title) mark.ariaLabel = title.textContent;
  title?.remove();
  tip.textContent = mark.ariaLabel ?? "";
  const { width, height } = tip.getBoundingClientRect();
  tip.style.left = `${Math.max(4, Math.min(clientX + 12, document.documentElement.clientWidth - width - 4))}px`;
  tip.style.top = `${clientY - height < 16 ? clientY + 20 : clientY - height - 12}px`;
}

/**
 * A chart as a picture that stands alone: on white, under its title and legend, without the series that are off.
 * @param {HTMLElement} figure
 */
function pictureOf(figure) {
  const parts = [figure.querySelector("template")?.content.querySelector("svg"), figure.querySelector(":scope > svg")];
  const [picture, paper] = [svgElement("svg", { "font-family": FONTS }), svgElement("rect", { fill: "#fff" })];
  picture.append(paper);
  let [width, height] = [0, MARGIN];
  for (const part of parts) {
    if (!(part instanceof SVGSVGElement)) continue;
    const group = svgElement("g", { transform: `translate(${MARGIN} ${height})` });
    group.append(...part.cloneNode(true).childNodes);
    picture.append(group);
    width = part.viewBox.baseVal.width + 2 * MARGIN;
    height += part.viewBox.baseVal.height;
  }
  height = Math.ceil(height + MARGIN);
  for (const off of figure.querySelectorAll('.legend [aria-pressed="false"]')) {
    for (const mark of picture.querySelectorAll(`[data-series="${off.getAttribute("value")}"]`)) mark.remove();
  }
  for (const each of [picture, paper]) setAttributes(each, { width, height });
  setAttributes(picture, { viewBox: `0 0 ${width} ${height}` });
  return { text: new XMLSerializer().serializeToString(picture), width, height };
}

/**
 * @param {string} tag
 * @param {Record<string, string>} attributes
 */
function svgElement(tag, attributes) {
  return setAttributes(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes);
}

/**
 * @param {Element} element
 * @param {Record<string, string | number>} attributes
 */
function setAttributes(element, attributes) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  return element;
}

/** @type {Record<string, (picture: ReturnType<typeof pictureOf>) => Promise<Blob | null>>} */
const FORMATS = {
  svg: async ({ text }) => new Blob([text], { type: "image/svg+xml" }),
  png: async ({ text, width, height }) => {
    const image = Object.assign(new Image(), { src: `data:image/svg+xml,${encodeURIComponent(text)}` });
    await image.decode();
    const canvas = Object.assign(document.createElement("canvas"), { width: PNG_SCALE * width, height: PNG_SCALE * height });
    canvas.getContext("2d")?.drawImage(image, 0, 0, canvas.width, canvas.height);
    return new Promise((resolve) => canvas.toBlob(resolve));
  },
};

/**
 * A chart's title, after that of its part of the page unless they begin alike: `al-tamimi-figure-8-ecb`.
 * @param {HTMLElement} figure
 */
function fileName(figure) {
  const wordsOf = (/** @type {string} */ text) => text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
  const above = [...document.querySelectorAll("h1, h2")].filter(
    (heading) => heading.compareDocumentPosition(figure) & Node.DOCUMENT_POSITION_FOLLOWING,
  );
  const part = wordsOf(above.at(-1)?.textContent?.split(":")[0] ?? "");
  const title = wordsOf(figure.querySelector("figcaption")?.textContent ?? "");
  const words = title[0] && part[0]?.startsWith(title[0]) ? title : [...part, ...title];
  return words.join("-").slice(0, LONGEST_NAME) || "chart";
}

/** @param {HTMLElement} figure */
function offerToSave(figure) {
  const offer = Object.assign(document.createElement("div"), { className: "save" });
  for (const [extension, encode] of Object.entries(FORMATS)) {
    const [format, button] = [extension.toUpperCase(), document.createElement("button")];
    const label = `Save this chart as ${format}`;
    offer.append(Object.assign(button, { type: "button", value: extension, textContent: format, title: label, ariaLabel: label }));
    button.addEventListener("click", async () => {
      const file = await encode(pictureOf(figure));
      if (!file) return alert("This browser could not draw the picture. Save it as SVG instead.");
      const link = Object.assign(document.createElement("a"), { href: URL.createObjectURL(file) });
      link.download = `${fileName(figure)}.${extension}`;
      link.click();
      setTimeout(() => URL.revokeObjectURL(link.href), DOWNLOAD_MS);
    });
  }
  figure.querySelector("figcaption")?.after(offer);
}

document.body.append(tip);
addEventListener("pointermove", pointAt);
addEventListener("pointerdown", pointAt);
addEventListener("scroll", () => (tip.hidden = true));
addEventListener("click", ({ target }) => {
  const button = target instanceof Element ? target.closest(".legend button") : null;
  if (button instanceof HTMLButtonElement) switchSeries(button);
});
document.querySelectorAll("figure").forEach(offerToSave);
