// A panel's results: the list of them, the chosen one's report, and what went wrong since the last submission.

import { copyOf, counted, find, make, timeOfDay } from "./dom.js";
import { hasEnded, jobs, news, start } from "./jobs.js";
import { recall, remember } from "./memory.js";
import { address, describe } from "./server.js";

/** @typedef {import("./jobs.js").Job} Job */

/** @type {Record<string, string>} */
const FORMATS = {
  "report.html": "HTML",
  "report.md": "Markdown",
  "report.tex": "LaTeX",
  "ranking.csv": "CSV",
  "verdicts.csv": "CSV",
  "report.csv": "CSV",
  "results.json": "results file",
  "bytes.json": "key and bytes",
};

/** @param {Job} job */
function hasResult({ done, round_trip: trip }) {
  return trip !== undefined || (done?.files.length ?? 0) > 0;
}

/** @param {Job} job */
function isPartial({ done }) {
  return done !== undefined && (done.stopped || done.unreached > 0);
}

/**
 * Empty if nothing is amiss.
 * @param {import("./server.js").Done} done
 */
function shortfall({ measured, unreached, failures, stopped }) {
  const sentences = [
    stopped && `Partial: stopped early, with ${counted(measured, "case")} measured.`,
    !stopped && unreached > 0 && `Partial: only ${measured.toLocaleString("en")} of ${counted(measured + unreached, "case")} measured.`,
    failures > 0 && `${counted(failures, "case")} failed.`,
  ];
  return sentences.filter(Boolean).join(" ");
}

/** @param {Job} job */
function downloadLinks({ id, done }) {
  if (!done?.files.length) return [];
  const firstCsv = done.files.find((file) => file.endsWith(".csv"));
  const links = done.files.map((file) => {
    const text = file === "report.csv" && file !== firstCsv ? "measurements" : (FORMATS[file] ?? file);
    return make("a", { href: address(`/jobs/${id}/${file}`), download: done.names[file] ?? file }, text);
  });
  return ["Download:", ...links, make("a", { href: address(`/jobs/${id}/report.html`), target: "_blank" }, "Open in a new tab")];
}

export class Output {
  #view = copyOf("#results");
  #list = find(this.#view, "select", HTMLSelectElement);
  #alarm = find(this.#view, ".alarm", HTMLElement);
  #panel;
  #kinds;
  #onShow;
  /**
   * `past` has the jobs that had ended at the last submission. `picked` holds only while `latest` is the latest result.
   * @type {{past: number[], picked?: number, latest?: number}}
   */
  #state;
  /** @type {string[]} */
  #refusals = [];
  #sending = 0;
  #reportId = 0;

  /**
   * @param {HTMLElement} panel
   * @param {string[]} kinds The kinds of job that it shows.
   * @param {(job: Job | undefined) => void} [onShow]
   */
  constructor(panel, kinds, onShow) {
    this.#panel = panel;
    this.#kinds = kinds;
    this.#onShow = onShow;
    this.#state = recall(this.#key(), { past: this.#endedIds().slice(0, -1) });
    find(panel, ".output", HTMLElement).append(this.#view);
    this.#list.addEventListener("change", () => {
      this.#state.picked = Number(this.#list.value);
      this.#show();
    });
    news.addEventListener("change", () => this.#show());
    this.#show();
  }

  /**
   * Queues a job. Whatever is wrong with it, the other jobs go on.
   * @param {object} request
   */
  submit(request) {
    return this.attempt(() => start(request));
  }

  /**
   * One submission, which may start several jobs. What it throws is shown.
   * @param {(refuse: (error: unknown) => void) => unknown} action
   */
  async attempt(action) {
    const refuse = (/** @type {unknown} */ error) => this.#refusals.push(describe(error));
    [this.#state.past, this.#refusals] = [this.#endedIds(), []];
    this.#sending++;
    this.#show();
    try {
      await action(refuse);
    } catch (error) {
      refuse(error);
    }
    this.#sending--;
    this.#show();
  }

  #key() {
    return `${this.#panel.dataset["panel"]} output`;
  }

  #jobs() {
    return jobs.filter(({ kind }) => this.#kinds.includes(kind));
  }

  #endedIds() {
    return this.#jobs().filter(hasEnded).map(({ id }) => id);
  }

  #show() {
    const own = this.#jobs();
    const results = own.filter(hasResult);
    const latest = results.at(-1);
    const isNews = latest !== undefined && latest.id !== this.#state.latest;
    if (isNews) this.#state = { past: this.#state.past, latest: latest.id };
    remember(this.#key(), this.#state);
    const shown = results.find(({ id }) => id === this.#state.picked) ?? latest;

    find(this.#panel, ".output", HTMLElement).ariaBusy = String(this.#sending > 0 || !own.every(hasEnded));
    find(this.#panel, ".welcome", HTMLElement).hidden = shown !== undefined;
    find(this.#view, ".result", HTMLElement).hidden = shown === undefined;
    this.#showAlarm(own.filter((job) => hasEnded(job) && !job.done?.files.length && !this.#state.past.includes(job.id)));
    this.#showList(results, shown);
    if (shown) this.#showResult(shown, shown !== latest || this.#state.past.includes(shown.id));
    this.#onShow?.(shown);
    // On a phone the result is beneath the form.
    if (isNews && this.#view.getBoundingClientRect().top > 0.75 * innerHeight) this.#view.parentElement?.scrollIntoView();
  }

  /** @param {Job[]} fruitless */
  #showAlarm(fruitless) {
    const endings = fruitless.map(({ title, error }) => (error ? describe(error.message) : `Stopped before its first figure: “${title}”.`));
    const text = [...endings, ...this.#refusals].join("\n");
    if (text === this.#alarm.textContent) return;
    this.#alarm.textContent = text;
    if (text) this.#alarm.scrollIntoView({ block: "nearest" });
  }

  /**
   * @param {Job[]} results
   * @param {Job | undefined} shown
   */
  #showList(results, shown) {
    const options = [...results].reverse().map((job) => {
      const text = `${timeOfDay(1000 * job.submitted)} ${job.title}${isPartial(job) ? " (partial)" : ""}`;
      return new Option(text, String(job.id));
    });
    const isSame = options.length === this.#list.length && options.every((each, at) => each.isEqualNode(this.#list.item(at)));
    if (!isSame) this.#list.replaceChildren(...options);
    this.#list.value = String(shown?.id);
    find(this.#view, ".count", HTMLElement).textContent = counted(results.length, "result");
  }

  /**
   * @param {Job} job
   * @param {boolean} isEarlier
   */
  #showResult(job, isEarlier) {
    const { id, done, warnings } = job;
    const amiss = done ? shortfall(done) : "";
    const status = find(this.#view, ".status", HTMLElement);
    const usual = done ? "Done." : hasEnded(job) ? "Not timed." : "Timing it now.";
    const text = isEarlier ? `Earlier result. ${amiss}`.trim() : amiss || usual;
    if (status.textContent !== text) status.textContent = text;
    status.classList.toggle("bad", (done?.failures ?? 0) > 0);
    status.classList.toggle("doubtful", isPartial(job));

    const remedy = done?.stopped ? "" : (this.#panel.dataset["remedy"] ?? "");
    const partial = isPartial(job) ? [`The run ended early, so what follows holds only for what it had measured. ${remedy}`] : [];
    find(this.#view, ".caution", HTMLElement).textContent = [...partial, ...(warnings?.messages ?? [])].join("\n");

    const reportId = done?.files.length ? id : 0;
    if (reportId === this.#reportId) return;
    this.#reportId = reportId;
    find(this.#view, ".downloads", HTMLElement).replaceChildren(...downloadLinks(job));
    const frames = reportId ? [make("iframe", { title: "Report", loading: "lazy", src: address(`/frames/${id}`) })] : [];
    find(this.#view, ".report", HTMLElement).replaceChildren(...frames);
  }
}
