// Plain loops over 64-byte messages. ../runtime_loops.rs says what they do and print.
"use strict";

const crypto = require("node:crypto");

const WARMING_MS = 200;
const TIMING_MS = 1500;
// Long enough to hold a collection, which also frees the native objects.
const BATCH_MS = 40;
const TURNS = 100;

const message = Buffer.alloc(64, 1);
/** Results go here, so that the compiler cannot drop them. @type {(Buffer | string)[]} */
const kept = ["", ""];

/** @typedef {Record<string, () => void>} Candidates */

/** @returns {Candidates} */
function aeads() {
  const bytes = Buffer.alloc(16, 2);
  const nonce = Buffer.alloc(12);
  const associated = Buffer.alloc(13);
  let counter = 0;
  /** @param {crypto.CipherKey} key */
  const under = (key) => () => {
    for (let i = 0; i < TURNS; i++) {
      nonce.writeUInt32LE(++counter);
      const cipher = crypto.createCipheriv("aes-128-gcm", key, nonce);
      cipher.setAAD(associated);
      kept[0] = cipher.update(message);
      cipher.final();
      kept[1] = cipher.getAuthTag();
    }
  };
  return {
    "createCipheriv with a Buffer": under(bytes),
    "createCipheriv with a KeyObject": under(crypto.createSecretKey(bytes)),
  };
}

/** A `binary` string holds the digest's bytes, and needs no memory outside the heap. @returns {Candidates} */
function hashes() {
  const withObjects = {
    "createHash to a Buffer": () => {
      for (let i = 0; i < TURNS; i++) kept[0] = crypto.createHash("sha256").update(message).digest();
    },
    "createHash to a string": () => {
      for (let i = 0; i < TURNS; i++) kept[0] = crypto.createHash("sha256").update(message).digest("binary");
    },
  };
  // `hash` came with Node 20.12.
  if (!crypto.hash) return withObjects;
  return {
    ...withObjects,
    "hash to a Buffer": () => {
      for (let i = 0; i < TURNS; i++) kept[0] = crypto.hash("sha256", message, "buffer");
    },
    "hash to a string": () => {
      for (let i = 0; i < TURNS; i++) kept[0] = crypto.hash("sha256", message, "binary");
    },
    "hash to a string, then Buffer.from": () => {
      for (let i = 0; i < TURNS; i++) kept[0] = Buffer.from(crypto.hash("sha256", message, "binary"), "binary");
    },
  };
}

/** @param {() => void} turns @param {number} spanMs */
function meanNs(turns, spanMs) {
  const began = performance.now();
  let calls = 0;
  let spent;
  do {
    turns();
    calls += TURNS;
    spent = performance.now() - began;
  } while (spent < spanMs);
  return (1e6 * spent) / calls;
}

const chosen = new Map([
  ["aes-128-gcm", aeads],
  ["sha256", hashes],
]).get(process.argv[2]);
if (!chosen) throw new Error("name aes-128-gcm or sha256");

// The candidates do not take turns, since one would then pay for collecting another's garbage.
const candidates = Object.entries(chosen());
for (const [name, turns] of candidates) {
  meanNs(turns, WARMING_MS);
  for (const began = performance.now(); performance.now() - began < TIMING_MS / candidates.length; ) {
    console.log(`${meanNs(turns, BATCH_MS).toFixed(2)} ${name}`);
  }
}
