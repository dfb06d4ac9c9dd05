// The worker for node:crypto: it answers requests until its input ends.
import { openSync } from "node:fs";

import { Case } from "./case.js";
import { readRequest, writeReply } from "./frames.js";
import { Refused, Unsupported } from "./primitives.js";

const WARM_UP_NS = 20e6;
/** Nearly every call leaves native objects and buffers behind, and collecting them is much of its cost. */
const COLLECTED_BATCH_NS = 40e6;
const REKEYS = "Node calls OpenSSL, and takes a new object and the key for every message.";

/** @type {Map<number, Case>} */
const cases = new Map();

/**
 * @param {import("./frames.js").Request} request
 * @returns {import("./frames.js").Reply}
 */
function answer({ verb, fields, payload }) {
  const text = (/** @type {string} */ name) => fields.get(name) ?? "";
  const number = (/** @type {string} */ name) => Number(text(name));
  const hex = (/** @type {string} */ name) => Buffer.from(text(name), "hex");
  const prepared = () => {
    const found = cases.get(number("case"));
    if (!found) throw new Error("no such case is prepared");
    return found;
  };
  switch (verb) {
    case "hello": {
      const version = `${process.versions.node}, OpenSSL ${process.versions.openssl}`;
      const capabilities = "fresh_key,stream,feed,derive";
      return { fields: { protocol: 1, library: "Node.js", version, capabilities } };
    }
    case "prepare": {
      const job = {
        algorithm: text("algorithm"),
        kind: text("class"),
        key: hex("key"),
        iv: hex("iv"),
        aad: hex("aad"),
        tagBytes: number("tag_bytes"),
        parameter: number,
        decrypts: text("operation") === "decrypt",
        streams: text("operation") === "stream",
        freshKey: number("fresh_key") === 1,
      };
      cases.delete(number("case"));
      cases.set(number("case"), new Case(job, payload));
      // A derivation is one call into OpenSSL, so there is nothing to compile.
      if (job.kind === "kdf") return {};
      const leavesGarbage = job.algorithm !== "null" && !(job.streams && prepared().isDigest);
      return { fields: { warm_up_ns: WARM_UP_NS, ...(leavesGarbage && { batch_ns: COLLECTED_BATCH_NS }) } };
    }
    case "run":
      return { fields: prepared().run(number("warm"), number("calls")) };
    case "output": {
      const { key, streams, freshKey } = prepared().job;
      const note = key.length > 0 && !streams && !freshKey ? REKEYS : "";
      return { fields: { note }, payload: prepared().takeOutput() };
    }
    case "feed":
      return prepared().feed(number("start") === 1 ? hex("iv") : undefined, payload, number("finish") === 1);
    case "release":
      cases.delete(number("case"));
      return {};
    default:
      throw new Unsupported(`the worker does not know '${verb}'`);
  }
}

/** @param {unknown} fault */
function faultReply(fault) {
  if (fault instanceof Refused) return { verb: "refused" };
  const reason = fault instanceof Error ? fault.message : String(fault);
  return { verb: fault instanceof Unsupported || fault instanceof RangeError ? "unsupported" : "error", fields: { reason } };
}

const replies = openSync(process.env.CIPHERGAUGE_REPLIES ?? "", "w");
for (let request = readRequest(); request; request = readRequest()) {
  let reply;
  try {
    reply = answer(request);
  } catch (fault) {
    reply = faultReply(fault);
  }
  writeReply(replies, reply);
}
