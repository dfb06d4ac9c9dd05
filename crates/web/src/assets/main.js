// Sets up the panels, and shows the one that the address names.

import { setUpCompare } from "./compare.js";
import { field, find, make, panelNamed } from "./dom.js";
import { JobView, ask, describe } from "./jobs.js";
import { setUpMeasure } from "./measure.js";
import { setUpRoundTrip } from "./round-trip.js";

/** @type {Record<string, string>} */
const USES = {
  tls: "TLS connections",
  vpn: "A VPN",
  disk: "Disk encryption",
  backup: "Backups",
  hash: "Hashing files",
  signing: "Signatures",
  password: "Storing passwords",
};

/**
 * A panel that asks for one of a few things.
 * @param {string} name
 * @param {{value: string, label: string, note: string}[]} options
 * @param {(value: string, form: HTMLFormElement) => object} request
 */
function setUpChoice(name, options, request) {
  const { panel, form } = panelNamed(name);
  const view = new JobView(panel);
  const rows = options.map(({ value, label, note }, index) => {
    const button = make("input", { type: "radio", name: "choice", value, checked: index === 0 });
    return make("label", {}, button, label, make("small", {}, note));
  });
  find(form, ".options", HTMLElement).append(...rows);
  form.addEventListener("submit", () => {
    const value = field(form, "choice");
    return view.run(request(value, form), { title: `${name} ${value}` });
  });
}

/**
 * Each job shows, and sends, only its own settings.
 * @param {import("./jobs.js").Catalog} catalog
 */
function setUpAdvice(catalog) {
  const { form } = panelNamed("advise");
  const settings = [...form.querySelectorAll("label[data-uses]")].map((label) => find(label, "input", HTMLInputElement));
  const given = () => settings.filter((input) => !input.disabled && input.value.trim() !== "");
  setUpChoice(
    "advise",
    catalog.uses.map(({ name, algorithms }) => ({ value: name, label: USES[name] ?? name, note: algorithms.join(", ") })),
    (use) => ({ kind: "advise", use, ...Object.fromEntries(given().map(({ name, value }) => [name, value])) }),
  );
  const showSettings = () => {
    for (const input of settings) {
      const label = input.closest("label");
      input.disabled = !label?.dataset["uses"]?.split(" ").includes(field(form, "choice"));
      if (label) label.hidden = input.disabled;
    }
  };
  form.addEventListener("change", showSettings);
  showSettings();
}

/** @param {import("./jobs.js").Catalog} catalog */
function setUp(catalog) {
  addEventListener("submit", (event) => event.preventDefault());
  setUpMeasure(catalog);
  setUpCompare(catalog);
  const drawPictures = setUpRoundTrip(catalog);
  setUpAdvice(catalog);
  setUpChoice(
    "studies",
    catalog.studies.map(({ name, title }) => ({ value: name, label: title, note: name })),
    (study, form) => ({ kind: "study", study, quick: field(form, "quick") !== "" }),
  );

  const links = [...document.querySelectorAll("a")].filter((link) => link.closest("nav"));
  const showPanel = () => {
    const current = links.find((link) => link.hash === location.hash) ?? links[0];
    for (const link of links) {
      link.ariaCurrent = link === current ? "page" : null;
      panelNamed(link.hash.slice(1)).panel.hidden = link !== current;
    }
    if (current?.hash === "#round-trip") drawPictures();
  };
  addEventListener("hashchange", showPanel);
  showPanel();
}

try {
  setUp(await (await ask("/catalog")).json());
} catch (error) {
  find(document, "#trouble", HTMLElement).textContent = describe(error);
}
