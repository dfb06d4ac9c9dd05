// The frames of the worker protocol, read and written without the event loop.
import { readSync, writeSync } from "node:fs";

/** @typedef {{ verb: string, fields: Map<string, string>, payload: Buffer }} Request */
/** @typedef {{ verb?: string, fields?: Record<string, string | number>, payload?: Uint8Array }} Reply */

/**
 * @param {number} length
 * @returns {Buffer | null} null once the input has ended
 */
function read(length) {
  const bytes = Buffer.alloc(length);
  for (let filled = 0; filled < length; ) {
    const count = readSync(0, bytes, filled, length - filled, null);
    if (count === 0) return null;
    filled += count;
  }
  return bytes;
}

/** @returns {Request | null} */
export function readRequest() {
  const header = read(8);
  const text = header && read(header.readUInt32BE(0));
  const payload = header && read(header.readUInt32BE(4));
  if (!text || !payload) return null;
  const [verb, ...lines] = text.toString().split("\n");
  const fields = new Map(lines.map((line) => [line.split("=", 1)[0], line.slice(line.indexOf("=") + 1)]));
  return { verb, fields, payload };
}

/**
 * @param {number} channel
 * @param {Reply} reply
 */
export function writeReply(channel, { verb = "ok", fields = {}, payload = new Uint8Array() }) {
  const lines = Object.entries(fields).map(([name, value]) => `${name}=${String(value).replaceAll("\n", " ")}\n`);
  const text = Buffer.from(`${verb}\n${lines.join("")}`);
  const header = Buffer.alloc(8);
  header.writeUInt32BE(text.length, 0);
  header.writeUInt32BE(payload.length, 4);
  for (const part of [Buffer.concat([header, text]), payload]) {
    for (let sent = 0; sent < part.length; ) sent += writeSync(channel, part, sent);
  }
}
