// What Linux tells of the calling thread. Elsewhere everything is zero.
import { existsSync, readFileSync } from "node:fs";

const THREAD = "/proc/thread-self";
const isHere = existsSync(`${THREAD}/schedstat`);

/** Time on the run queue, which went to other work. CPU time would also leave out the waits for the collector. */
export function waitedNs() {
  return isHere ? Number(readFileSync(`${THREAD}/schedstat`, "utf8").split(" ")[1]) : 0;
}

export function involuntarySwitches() {
  const status = isHere ? readFileSync(`${THREAD}/status`, "utf8") : "";
  return Number(/nonvoluntary_ctxt_switches:\s*(\d+)/.exec(status)?.[1] ?? 0);
}
