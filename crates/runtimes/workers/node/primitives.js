// The part of the catalog that node:crypto has. It takes a new object, and the key, for every message.
import crypto, { createCipheriv, createDecipheriv, createHash, createHmac } from "node:crypto";

export class Unsupported extends Error {}
export class Refused extends Error {}

/**
 * @typedef {object} Job
 * @property {string} algorithm
 * @property {string} kind
 * @property {Buffer} key
 * @property {Buffer} iv
 * @property {Buffer} aad
 * @property {number} tagBytes
 * @property {(name: string) => number} parameter a KDF's
 * @property {boolean} decrypts
 * @property {boolean} streams
 * @property {boolean} freshKey
 */

/**
 * A message under way. Either call gives nothing where it has no output.
 * @typedef {{ piece(input: Buffer): Buffer | undefined, finish(): Buffer | undefined }} Running
 */

/**
 * @typedef {object} Primitive
 * @property {(key: Buffer, iv: Buffer) => Running} start
 * @property {(key: Buffer, iv: Buffer, input: Buffer) => (Buffer | string)[]} message the output, in parts
 * @property {(calls: number, input: Buffer) => (Buffer | string)[]} [messages] a tighter loop, where a call is very short
 */

const HASH_NAMES = new Map([
  ["blake2b", "blake2b512"],
  ["blake2s", "blake2s256"],
]);

/**
 * @param {Job} job
 * @returns {Primitive}
 */
export function makePrimitive(job) {
  try {
    const primitive = choose(job);
    primitive.start(job.key, job.iv);
    return primitive;
  } catch (fault) {
    const isLength = fault instanceof Error && /invalid (key|init|auth|iv)/i.test(fault.message);
    throw new Unsupported(isLength ? fault.message : "Node does not have this algorithm");
  }
}

/** @param {Job} job */
function choose(job) {
  if (job.algorithm === "null") return copy();
  if (job.kind === "aead") return aead(job);
  return job.kind === "cipher" ? cipher(job) : digest(job);
}

/** @returns {Primitive} */
function copy() {
  let output = Buffer.alloc(0);
  /** @param {Buffer} input */
  const piece = (input) => {
    if (output.length !== input.length) output = Buffer.alloc(input.length);
    output.set(input);
    return output;
  };
  return { start: () => ({ piece, finish: () => undefined }), message: (_key, _iv, input) => [piece(input)] };
}

/**
 * @param {Job} job
 * @returns {Primitive}
 */
function digest(job) {
  const hash = job.algorithm.replace("hmac-", "").split(":")[0];
  const options = hash.startsWith("shake") ? { outputLength: job.tagBytes } : undefined;
  const name = HASH_NAMES.get(hash) ?? hash;
  /** @type {(key: Buffer) => import("node:crypto").Hash | import("node:crypto").Hmac} */
  const create = job.kind === "mac" ? (key) => createHmac(name, key) : () => createHash(name, options);
  // From release 20.12, a whole message needs no object. A string holds the digest at a quarter of the cost of a Buffer.
  const inOneCall = job.kind === "hash" && !options && "hash" in crypto;
  /** @type {Primitive["messages"]} */
  const hashes = (calls, input) => {
    let latest = "";
    for (let call = 0; call < calls; call++) latest = crypto.hash(name, input, "binary");
    return [latest];
  };
  return {
    start(key) {
      const running = create(key);
      return { piece: (input) => void running.update(input), finish: () => running.digest() };
    },
    message: (key, _iv, input) => [create(key).update(input).digest()],
    messages: inOneCall ? hashes : undefined,
  };
}

/**
 * @param {Job} job
 * @returns {Primitive}
 */
function cipher(job) {
  const create = job.decrypts ? createDecipheriv : createCipheriv;
  /** @type {(key: Buffer, iv: Buffer) => import("node:crypto").Cipher | import("node:crypto").Decipher} */
  const open = (key, iv) => create(job.algorithm, key, iv).setAutoPadding(false);
  return {
    start(key, iv) {
      const running = open(key, iv);
      return { piece: (input) => running.update(input), finish: () => undefined };
    },
    message(key, iv, input) {
      const running = open(key, iv);
      return [running.update(input), running.final()];
    },
  };
}

/**
 * @param {Job} job
 * @returns {Primitive}
 */
function aead(job) {
  if (job.algorithm.endsWith("-siv")) throw new Unsupported();
  // Every other AEAD has the calls of CCM.
  const name = /** @type {import("node:crypto").CipherCCMTypes} */ (job.algorithm);
  const options = { authTagLength: job.tagBytes };
  const needsOptions = !name.endsWith("gcm") || job.tagBytes !== 16;
  /** @type {(key: Buffer, iv: Buffer, plaintextLength: number) => import("node:crypto").CipherCCM | import("node:crypto").CipherGCM} */
  const sealer = needsOptions
    ? (key, iv, plaintextLength) => createCipheriv(name, key, iv, options).setAAD(job.aad, { plaintextLength })
    : (key, iv) => createCipheriv(/** @type {import("node:crypto").CipherGCMTypes} */ (job.algorithm), key, iv).setAAD(job.aad);
  /** @type {Primitive["message"]} */
  const seal = (key, iv, input) => {
    const running = sealer(key, iv, input.length);
    return [running.update(input), running.final(), running.getAuthTag()];
  };
  /** @type {Primitive["message"]} */
  const open = (key, iv, input) => {
    const plaintextLength = input.length - job.tagBytes;
    if (plaintextLength < 0) throw new Refused();
    const running = createDecipheriv(name, key, iv, options).setAuthTag(input.subarray(plaintextLength));
    const text = running.setAAD(job.aad, { plaintextLength }).update(input.subarray(0, plaintextLength));
    try {
      return [text, running.final()];
    } catch {
      throw new Refused();
    }
  };
  return {
    start(key, iv) {
      const running = sealer(key, iv, 0);
      return { piece: (input) => running.update(input), finish: () => undefined };
    },
    message: job.decrypts ? open : seal,
  };
}
