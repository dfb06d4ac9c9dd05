// The key derivations of node:crypto. A message is a password, and its IV is the salt.
import crypto from "node:crypto";

import { Unsupported } from "./primitives.js";

/** @typedef {(name: string) => number} Parameters */
/** @typedef {(password: Buffer, parameter: Parameters) => Buffer} Derive */

/** @type {Record<string, number>} */
const LEAST_PARAMETERS = { iterations: 1, n: 2, r: 1, p: 1, m: 8, t: 1 };

/**
 * @param {import("./primitives.js").Job} job
 * @returns {Derive}
 */
function choose({ algorithm, key, iv, aad, tagBytes, parameter }) {
  const family = algorithm.split(":")[0];
  if (family === "scrypt") {
    const maxmem = Number.MAX_SAFE_INTEGER;
    return (password, of) => crypto.scryptSync(password, iv, tagBytes, { N: of("n"), r: of("r"), p: of("p"), maxmem });
  }
  if (family.startsWith("hkdf-")) {
    const hash = family.replace("hkdf-", "");
    return (secret) => Buffer.from(crypto.hkdfSync(hash, secret, iv, aad, tagBytes));
  }
  if (family === "bcrypt") throw new Unsupported("Node does not have this algorithm");
  if (family !== "argon2id") {
    const hash = family.replace("pbkdf2-", "");
    return (password, of) => crypto.pbkdf2Sync(password, iv, of("iterations"), tagBytes, hash);
  }
  const argon2 = Reflect.get(crypto, "argon2Sync");
  if (!argon2) throw new Unsupported("Node has Argon2 from release 24.7");
  if (parameter("p") > 1) throw new Unsupported("Node computes each lane on a thread of its own");
  const fixed = { nonce: iv, secret: key, associatedData: aad, tagLength: tagBytes, parallelism: 1 };
  return (message, of) => argon2(family, { ...fixed, message, memory: of("m"), passes: of("t") });
}

/**
 * @param {import("./primitives.js").Job} job
 * @returns {import("./primitives.js").Primitive}
 */
export function makeDerivation(job) {
  const derive = choose(job);
  // The least possible call loads the code, so that the first real one can be timed.
  try {
    derive(Buffer.alloc(0), (name) => LEAST_PARAMETERS[name]);
  } catch (fault) {
    throw new Unsupported(fault instanceof Error ? fault.message : String(fault));
  }
  return {
    start() {
      throw new Unsupported("a password cannot come in pieces");
    },
    message: (_key, _iv, password) => [derive(password, job.parameter)],
  };
}
