// What Node.js does faster than the web's standard functions, with stand-ins for browsers.
import { sha256 as portableSha256 } from "@noble/hashes/sha2.js";

// Not imports, which a bundler would try to resolve.
const crypto = globalThis.process?.getBuiltinModule?.("node:crypto");
const buffer = globalThis.process?.getBuiltinModule?.("node:buffer");

export const encoder = new TextEncoder();

// A browser's own SHA-256 is asynchronous.
export const writeSha256: (message: Uint8Array, out: Uint8Array, at: number) => void = crypto
  ? (message, out, at) => {
      // Making a Buffer would take twice as long as hashing a record.
      const digest = crypto.hash("sha256", message, "latin1");
      for (let i = 0; i < digest.length; ++i) out[at + i] = digest.charCodeAt(i);
    }
  : (message, out, at) => out.set(portableSha256(message), at);

export const sha256Hex: (bytes: Uint8Array) => string = crypto
  ? (bytes) => crypto.hash("sha256", bytes, "hex")
  : (bytes) => portableSha256(bytes).toHex();

/** Writes a string's UTF-8 where there is room for it, and gives its size. */
export const writeUtf8: (text: string, bytes: Uint8Array, at: number) => number = buffer
  ? (text, bytes, at) => buffer.Buffer.prototype.write.call(bytes, text, at)
  : (text, bytes, at) => encoder.encodeInto(text, bytes.subarray(at)).written;
