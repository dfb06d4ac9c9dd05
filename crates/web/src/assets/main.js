// Sets up the panels, and shows the one that the address names.

import { setUpAdvice } from "./advise.js";
import { setUpCompare } from "./compare.js";
import { find, panelNamed } from "./dom.js";
import { refresh } from "./jobs.js";
import { setUpLoad, setUpMeasure } from "./measure.js";
import { setUpRoundTrip } from "./round-trip.js";
import { ask, describe } from "./server.js";
import { setUpStudies } from "./studies.js";
import { setUpUnderway } from "./underway.js";

/** @param {import("./server.js").Catalog} catalog */
function setUp(catalog) {
  addEventListener("submit", (event) => event.preventDefault());
  setUpUnderway();
  for (const setUpPanel of [setUpMeasure, setUpAdvice, setUpLoad, setUpCompare, setUpStudies]) setUpPanel(catalog);
  const drawPictures = setUpRoundTrip(catalog);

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

Promise.all([ask("/catalog"), refresh()])
  .then(async ([catalog]) => setUp(await catalog.json()))
  .catch((error) => (find(document, "#trouble", HTMLElement).textContent = describe(error)));
