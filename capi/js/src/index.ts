import wasmBytes from "#wasm";
import type { Canon } from "./api.ts";
import { bytesOf, pathsOf, settingsOf, textOf } from "./arguments.ts";
import { convert, convertValue, hashed, TEXT } from "./convert.ts";
import { readDocument } from "./decode.ts";
import { sha256Hex } from "./host.ts";
import { hashLines } from "./lines.ts";
import { Pool } from "./pool.ts";
import { Flag, Status } from "./wasm.ts";

export type * from "./api.ts";
export { CanonError } from "./error.ts";
export { Float } from "./float.ts";

const { fromBytes, toBytes } = Flag;

function bind(pool: Pool): Canon {
  return {
    version: pool.run((wasm) => wasm.cString(wasm.exports.version())),

    encode(value, options) {
      const settings = settingsOf(options, "pretty");
      return pool.run((wasm) => wasm.copy(convertValue(wasm, value, settings, toBytes)));
    },
    decode(bytes) {
      const input = bytesOf(bytes);
      return pool.run((wasm) => readDocument(wasm, input));
    },
    hashValue(value, options) {
      const settings = settingsOf(options, "pretty");
      return pool.run((wasm) =>
        sha256Hex(wasm.view(convertValue(wasm, value, settings, hashed(settings)))),
      );
    },
    stringify(value, options) {
      const settings = settingsOf(options);
      return pool.run((wasm) => wasm.string(convertValue(wasm, value, settings, TEXT)));
    },

    fromText(text, options) {
      const [input, settings] = [textOf(text), settingsOf(options, "pretty")];
      return pool.run((wasm) => wasm.copy(convert(wasm, input, settings, toBytes)));
    },
    fmt(text, options) {
      const [input, settings] = [textOf(text), settingsOf(options)];
      return pool.run((wasm) => wasm.string(convert(wasm, input, settings, TEXT)));
    },
    jcs(text, options) {
      const [input, settings] = [textOf(text), settingsOf(options, "form", "pretty")];
      return pool.run((wasm) => wasm.string(convert(wasm, input, settings, Flag.jcs)));
    },
    checkForm(text, options) {
      const [input, { flags }] = [textOf(text), settingsOf(options, "without")];
      pool.run((wasm) => {
        const placed = wasm.put(input);
        wasm.require(wasm.exports.checkForm(placed.size, flags), placed);
      });
    },
    hashText(text, options) {
      const [input, settings] = [textOf(text), settingsOf(options, "pretty")];
      return pool.run((wasm) =>
        sha256Hex(wasm.view(convert(wasm, input, settings, hashed(settings)))),
      );
    },
    hashLines(text, options) {
      const [input, settings] = [textOf(text), settingsOf(options, "pretty")];
      return pool.run((wasm) => hashLines(wasm, input, settings));
    },
    diffText(a, b, options) {
      const [texts, settings] = [[textOf(a), textOf(b)] as const, settingsOf(options, "pretty")];
      return pool.run((wasm) => {
        const first = wasm.copy(convert(wasm, texts[0], settings, toBytes));
        return wasm.diff(first, wasm.copy(convert(wasm, texts[1], settings, toBytes)));
      });
    },

    toText(bytes, options) {
      const [input, settings] = [bytesOf(bytes), settingsOf(options)];
      return pool.run((wasm) => wasm.string(convert(wasm, input, settings, fromBytes)));
    },
    check(bytes) {
      const input = bytesOf(bytes);
      pool.run((wasm) => {
        const placed = wasm.put(input);
        wasm.require(wasm.exports.check(placed.size), placed);
      });
    },
    isCanonical(bytes) {
      const input = bytesOf(bytes);
      return pool.run((wasm) => wasm.exports.check(wasm.putBytes(input)) === Status.ok);
    },
    hash(bytes, options) {
      const [input, settings] = [bytesOf(bytes), settingsOf(options, "pretty")];
      return pool.run((wasm) =>
        sha256Hex(wasm.view(convert(wasm, input, settings, fromBytes | hashed(settings)))),
      );
    },
    without(bytes, paths) {
      const [input, settings] = [bytesOf(bytes), settingsOf({ without: pathsOf(paths) })];
      return pool.run((wasm) => wasm.copy(convert(wasm, input, settings, fromBytes | toBytes)));
    },
  };
}

let loading: Promise<Canon> | undefined;

/** Compiles the WebAssembly module, the first time that it is called. */
export function load(): Promise<Canon> {
  loading ??= WebAssembly.compile(wasmBytes).then((module) => bind(new Pool(module)));
  return loading;
}
