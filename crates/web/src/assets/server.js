// Talks to the server, and says what its answers hold.

/**
 * @typedef {{name: string, class: string, encrypts: boolean, standing: string, reason: string}} Algorithm
 * @typedef {{name: string, default: boolean, missing: string | null}} Library
 * @typedef {{
 *   algorithms: Algorithm[],
 *   implementations: Library[],
 *   implementations_named: boolean,
 *   studies: {name: string, title: string}[],
 *   uses: {name: string, algorithms: string[]}[],
 *   options: {name: string, label: string, takes: "switch" | "one" | "list", help: string, default: string}[],
 *   tls: Record<string, string[]>,
 *   file_bytes: number,
 * }} Catalog
 * @typedef {{algorithm: string, implementation: string, operation: string, bytes: number | null}} Case
 * @typedef {{event: "progress", stage: "checking" | "timing" | "waiting", done: number, case: Case, sample: string | null}} Progress
 * @typedef {{bytes: number, start: string}} Excerpt
 * @typedef {{
 *   event: "round_trip", algorithm: string, implementation: string, key: string, iv: string, matches: boolean,
 *   is_text: boolean, padding_bytes: number, tag_bytes: number, original: Excerpt, encrypted: Excerpt, decrypted: Excerpt,
 * }} RoundTrip
 * @typedef {{event: "pictures", width: number, height: number, pictures: {name: string, rgb: string}[]}} Pictures
 * @typedef {{
 *   event: "done", files: string[], names: Record<string, string>, measured: number, failures: number, unreached: number,
 *   stopped: boolean, started: string | null,
 * }} Done
 * @typedef {{event: "queued", id: number, ahead: number} | {event: "started"} | {event: "warnings", messages: string[]}
 *   | {event: "error", message: string} | Progress | RoundTrip | Pictures | Done} JobEvent
 */

const GONE = "the server does not answer; start `ciphergauge serve` again, and open the address that it prints";

/**
 * With the token.
 * @param {string} path
 */
export function address(path) {
  const [route, query] = path.split("?");
  return route + location.search + (query ? `&${query}` : "");
}

/**
 * A refusal is thrown with the server's reason.
 * @param {string} path
 * @param {RequestInit} [options]
 */
export async function ask(path, options) {
  const response = await fetch(address(path), options).catch(() => Promise.reject(new Error(GONE)));
  if (!response.ok) throw new Error(await response.text());
  return response;
}

/**
 * Gives the answer's JSON.
 * @param {string} path
 * @param {string} body
 */
export async function post(path, body) {
  return (await ask(path, { method: "POST", body })).json();
}

/**
 * Passes on a job's events, up to its last.
 * @param {Response} response
 * @param {(event: JobEvent) => void} hear
 */
export async function listen({ body }, hear) {
  const reader = body?.pipeThrough(new TextDecoderStream()).getReader();
  let [rest, hasEnded] = ["", false];
  for (let piece; (piece = (await reader?.read().catch(() => undefined))?.value) !== undefined; ) {
    const lines = (rest + piece).split("\n");
    rest = lines.pop() ?? "";
    for (const event of lines.map((line) => /** @type {JobEvent} */ (JSON.parse(line)))) {
      hasEnded = event.event === "done" || event.event === "error";
      hear(event);
    }
  }
  if (!hasEnded) throw new Error(GONE);
}

/** @param {unknown} error */
export function describe(error) {
  return `Error: ${error instanceof Error ? error.message : String(error)}`;
}
