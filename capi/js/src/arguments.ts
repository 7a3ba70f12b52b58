// Checks of what callers pass. An option that is misspelled or out of place is an error, since
// ignoring it would give another hash than the caller means.
import type { Text, ValueOptions } from "./api.ts";
import { describe, isUint8Array } from "./kinds.ts";
import { Flag } from "./wasm.ts";

/** Options, as the module takes them. */
export interface Settings {
  flags: number;
  paths: readonly string[];
  fallback: ValueOptions["default"];
}

export const FORM_FLAGS = Flag.jcs | Flag.matrix | Flag.tuf;

const FORMS = new Map<unknown, number>([
  ["canon", 0],
  ["jcs", Flag.jcs],
  ["matrix", Flag.matrix],
  ["tuf", Flag.tuf],
]);

const DEFAULTS: Readonly<Settings> = { flags: 0, paths: [], fallback: undefined };

function wrongType(name: string, wanted: string, value: unknown, advice = ""): TypeError {
  return new TypeError(`${name} must be ${wanted}, not ${describe(value)}${advice}`);
}

export function textOf(text: unknown): Text {
  if (typeof text === "string" || isUint8Array(text)) return text;
  const advice = "; for a value, use encode, hashValue or stringify";
  throw wrongType("text", "a string or a Uint8Array", text, advice);
}

export function bytesOf(bytes: unknown): Uint8Array {
  if (isUint8Array(bytes)) return bytes;
  if (ArrayBuffer.isView(bytes)) {
    return new Uint8Array(bytes.buffer, bytes.byteOffset, bytes.byteLength);
  }
  try {
    // Of all ways to read a buffer, only this one takes those of any realm and nothing else.
    return new Uint8Array(new DataView(bytes as ArrayBuffer).buffer);
  } catch {
    const advice = typeof bytes === "string" ? "; for text, use fromText, fmt or hashText" : "";
    throw wrongType("bytes", "an ArrayBuffer or a view of one", bytes, advice);
  }
}

export function pathsOf(paths: unknown): readonly string[] {
  const list: unknown[] = Array.isArray(paths) ? [...paths] : [paths];
  if (list.every((path) => typeof path === "string")) return list;
  throw new TypeError("paths must be a string or an array of strings");
}

/** `unfit` names the options that the calling function does not have. */
export function settingsOf(options: unknown, ...unfit: string[]): Readonly<Settings> {
  // A number is the index that `texts.map(canon.hashText)` passes.
  if (options === undefined || options === null || typeof options === "number") return DEFAULTS;
  if (typeof options !== "object" || Array.isArray(options)) {
    throw wrongType("options", "an object", options);
  }
  const settings = { ...DEFAULTS };
  for (const name in options) {
    const value: unknown = options[name as keyof object];
    if (value === undefined) continue;
    if (unfit.includes(name)) throw new TypeError(`this function has no option ${name}`);
    apply(settings, name, value);
  }
  if (settings.flags & Flag.pretty && settings.flags & FORM_FLAGS) {
    throw new TypeError('only the form "canon" can be pretty');
  }
  // The function that has no `form` is `jcs`.
  if (settings.flags & Flag.roundInts && !(settings.flags & Flag.jcs || unfit.includes("form"))) {
    throw new TypeError('roundInts needs the form "jcs"');
  }
  return settings;
}

function apply(settings: Settings, name: string, value: unknown): void {
  switch (name) {
    case "pretty":
      if (value) settings.flags |= Flag.pretty;
      return;
    case "roundInts":
    case "exactFloats":
    case "strictJson":
      if (typeof value !== "boolean") throw wrongType(name, "a boolean", value);
      if (value) settings.flags |= Flag[name];
      return;
    case "form": {
      const flag = FORMS.get(value);
      if (flag === undefined)
        throw new TypeError(`form must be one of ${[...FORMS.keys()].join(", ")}`);
      settings.flags |= flag;
      return;
    }
    case "without":
      settings.paths = pathsOf(value);
      return;
    case "default":
      if (typeof value !== "function") throw wrongType(name, "a function", value);
      settings.fallback = value as Settings["fallback"];
      return;
    default:
      throw new TypeError(`there is no option ${JSON.stringify(name)}`);
  }
}
