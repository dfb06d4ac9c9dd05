// The panel that ranks the choices for a use, and counts the cores for a rate.

import { field, filledFields, find, panelNamed, radioButtons } from "./dom.js";
import { start } from "./jobs.js";
import { pickLibraries } from "./libraries.js";
import { keepForm } from "./memory.js";
import { Output } from "./output.js";

/** @type {Record<string, {label: string, example: string, rate: string}>} */
const USES = {
  tls: { label: "TLS connections", example: "5000/s, 10Gbit/s", rate: "New connections, traffic, or both" },
  vpn: { label: "A VPN", example: "10Gbit/s", rate: "Traffic, or packets a second" },
  disk: { label: "Disk encryption", example: "2GB/s", rate: "Bytes, or sectors a second" },
  backup: { label: "Backups", example: "500MB/s", rate: "Bytes a second" },
  hash: { label: "Hashing files", example: "1GB/s", rate: "Bytes, or files a second" },
  signing: { label: "Signatures", example: "5000/s", rate: "Calls a second" },
  password: { label: "Storing passwords", example: "50/s", rate: "Logins a second" },
};

/** @param {import("./server.js").Catalog} catalog */
export function setUpAdvice({ uses, implementations }) {
  const { panel, form } = panelNamed("advise");
  const output = new Output(panel, ["advise"]);
  const options = uses.map(({ name, algorithms }) => ({ value: name, label: USES[name]?.label ?? name, note: algorithms.join(", ") }));
  find(form, ".options", HTMLElement).append(...radioButtons("use", options));
  const libraries = pickLibraries(form, implementations);

  // Each use shows, and sends, only its own settings.
  form.addEventListener("change", () => {
    const use = field(form, "use");
    for (const label of form.querySelectorAll("label")) {
      const own = label.dataset["uses"]?.split(" ");
      if (own) label.hidden = find(label, "input", HTMLInputElement).disabled = !own.includes(use);
    }
    find(form, '[name="rate"]', HTMLInputElement).placeholder = `such as ${USES[use]?.example ?? "5000/s"}`;
    find(form, "#rate-hint", HTMLElement).textContent = `${USES[use]?.rate ?? "Calls a second"}. With a rate, the advice counts the cores.`;
  });
  keepForm(panel);
  const request = () => ({ kind: "advise", implementations: libraries(), budget: "auto", ...filledFields(form) });
  form.addEventListener("submit", () => output.attempt(() => start(request())));
}
