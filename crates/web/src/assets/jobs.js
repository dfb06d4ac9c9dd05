// This tab's copy of the server's list of jobs. The jobs are detached, so they outlive the tab.

import { find } from "./dom.js";
import { ask, describe, listen, post } from "./server.js";

/**
 * @typedef {import("./server.js").JobEvent} JobEvent
 * @typedef {{id: number, kind: string, title: string, subjects: string[], submitted: number}} Summary
 * @typedef {Summary & {[Each in JobEvent as Each["event"]]?: Each}} Job With its latest event of each kind.
 */

/**
 * In the order in which they ended, or will.
 * @type {Job[]}
 */
export let jobs = [];
/** Tells of a job's `progress`, and of any other `change`. */
export const news = new EventTarget();
let watching = new AbortController();
let latestRefresh = Promise.resolve();

/** @param {Job} job */
export function hasEnded(job) {
  return job.done !== undefined || job.error !== undefined;
}

/** Fetches the list, and keeps it up to date while a job is under way. */
export async function refresh() {
  watching.abort();
  watching = new AbortController();
  latestRefresh = fetchList(watching.signal);
  // A later refresh aborts this one, and its list is then the one to wait for.
  for (let awaited; awaited !== latestRefresh; ) await (awaited = latestRefresh);
}

/** @param {AbortSignal} signal */
async function fetchList(signal) {
  try {
    /** @type {{jobs: (Summary & {events: JobEvent[]})[]}} */
    const list = await (await ask("/jobs", { signal })).json();
    signal.throwIfAborted();
    jobs = list.jobs
      .filter(({ kind }) => kind !== "picture")
      .map(({ events, ...summary }) => ({ ...summary, ...Object.fromEntries(events.map((each) => [each.event, each])) }));
    find(document, "#trouble", HTMLElement).textContent = "";
    news.dispatchEvent(new Event("change"));
    // A browser has few connections for all its tabs, so only a visible tab holds one, and for one job.
    const next = jobs.find((job) => !hasEnded(job));
    if (next && !document.hidden) follow(next, signal);
  } catch (error) {
    if (!signal.aborted) loseServer(error);
  }
}

/**
 * @param {Job} job
 * @param {AbortSignal} signal
 */
async function follow(job, signal) {
  try {
    await listen(await ask(`/jobs/${job.id}`, { signal }), (event) => {
      Object.assign(job, { [event.event]: event });
      news.dispatchEvent(new Event(event.event === "progress" ? "progress" : "change"));
    });
    await refresh();
  } catch (error) {
    if (!signal.aborted) loseServer(error);
  }
}

/** @param {unknown} error */
function loseServer(error) {
  find(document, "#trouble", HTMLElement).textContent = describe(error);
  jobs = jobs.filter(hasEnded);
  news.dispatchEvent(new Event("change"));
}

/**
 * Queues a job behind the others, and gives its id. A refusal is thrown.
 * @param {object} request
 * @returns {Promise<number>}
 */
export async function start(request) {
  const { id } = await post("/jobs?detach=true", JSON.stringify(request));
  await refresh();
  return id;
}

/** @param {number} id */
export async function stop(id) {
  // A refusal means that the job has just ended, and the refresh reports a lost server.
  await ask(`/jobs/${id}`, { method: "DELETE" }).catch(() => undefined);
  await refresh();
}

/**
 * Waits for a job's end, and gives it unless the server has gone.
 * @param {number} id
 */
export async function ended(id) {
  for (;;) {
    const job = jobs.find((each) => each.id === id);
    if (!job || hasEnded(job)) return job;
    await new Promise((resolve) => news.addEventListener("change", resolve, { once: true }));
  }
}

document.addEventListener("visibilitychange", () => (document.hidden ? watching.abort() : refresh()));
