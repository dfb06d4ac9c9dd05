// A prepared case, and the timed calls of each operation.
import { makeDerivation } from "./derivations.js";
import { involuntarySwitches, waitedNs } from "./linux.js";
import { Unsupported, makePrimitive } from "./primitives.js";

/**
 * Gives, for call `i`, the bytes with `i` XORed into the last four, big-endian.
 * @param {Buffer} original
 * @param {boolean} varies
 * @returns {(call: number) => Buffer}
 */
function varying(original, varies) {
  const bytes = Buffer.alloc(original.length, original.length ? original : 0);
  const first = varies ? Math.max(0, bytes.length - 4) : bytes.length;
  return (call) => {
    for (let at = bytes.length - 1; at >= first; at--, call >>>= 8) bytes[at] = original[at] ^ call;
    return bytes;
  };
}

export class Case {
  /** @type {(Buffer | string | undefined)[]} */
  #latest = [];
  /** @type {import("./primitives.js").Running | undefined} */
  #running;
  #input;
  #primitive;
  #keyFor;
  #ivFor;

  /**
   * @param {import("./primitives.js").Job} job
   * @param {Buffer} input
   */
  constructor(job, input) {
    this.job = job;
    this.isDigest = job.kind === "hash" || job.kind === "mac";
    this.#input = input;
    this.#primitive = job.kind === "kdf" ? makeDerivation(job) : makePrimitive(job);
    this.#keyFor = varying(job.key, job.freshKey && !job.decrypts);
    this.#ivFor = varying(job.iv, job.kind === "aead" && !job.decrypts);
    if (/-(ecb|cbc)$/.test(job.algorithm) && input.length % (job.algorithm.startsWith("des") ? 8 : 16) !== 0) {
      throw new Unsupported("this mode takes only whole blocks");
    }
  }

  /**
   * @param {number} first
   * @param {number} end
   */
  #call(first, end) {
    const running = this.#running;
    if (!running && this.#primitive.messages && first < end) {
      this.#latest = this.#primitive.messages(end - first, this.#input);
      return;
    }
    for (let call = first; call < end; call++) {
      this.#latest = running
        ? [running.piece(this.#input)]
        : this.#primitive.message(this.#keyFor(call), this.#ivFor(call), this.#input);
    }
  }

  /**
   * @param {number} warm
   * @param {number} calls
   */
  run(warm, calls) {
    this.#running = this.job.streams ? this.#primitive.start(this.job.key, this.job.iv) : undefined;
    const switchesBefore = involuntarySwitches();
    const waitedBefore = waitedNs();
    this.#call(0, warm);
    const began = process.hrtime.bigint();
    this.#call(warm, warm + calls);
    const ns = Number(process.hrtime.bigint() - began);
    const timing = { ns, cpu_ns: ns - (waitedNs() - waitedBefore), switches: involuntarySwitches() - switchesBefore };
    this.#latest.push(this.#running?.finish());
    return timing;
  }

  takeOutput() {
    const parts = this.#latest.splice(0).flatMap((part) => (typeof part === "string" ? Buffer.from(part, "binary") : (part ?? [])));
    const output = Buffer.concat(parts);
    parts.forEach((part) => part.fill(0));
    if (this.isDigest && output.length < this.job.tagBytes) throw new Unsupported("the digest is not that long");
    return this.isDigest ? output.subarray(0, this.job.tagBytes) : output;
  }

  /**
   * @param {Buffer | undefined} iv begins a message
   * @param {Buffer} piece
   * @param {boolean} isLast
   */
  feed(iv, piece, isLast) {
    if (this.job.kind === "aead") throw new Unsupported("only ciphers without a tag and hashes can be fed");
    const began = process.hrtime.bigint();
    if (iv) this.#running = this.#primitive.start(this.job.key, iv);
    const payload = this.#running?.piece(piece) ?? (isLast ? this.#running?.finish() : undefined);
    return { fields: { ns: Number(process.hrtime.bigint() - began) }, payload };
  }
}
