// Walks a JavaScript value and hands each item to the library's writer, which sorts the keys and
// keeps the format's rules.
import { FORM_FLAGS, type Settings } from "./arguments.ts";
import { CanonError } from "./error.ts";
import { Float } from "./float.ts";
import { type Instance, LONE_SURROGATE } from "./instance.ts";
import { describe, isPlainArray, isPlainBytes, plainKeys } from "./kinds.ts";
import { Shortcut } from "./shortcut.ts";
import { type Exports, Flag, Match, type Span, Status } from "./wasm.ts";

/** Why a value has no encoding. With no reason, the library's own serves. */
interface Fault {
  status: number;
  reason?: string;
}

const CYCLE: Fault = { status: Status.tooDeep, reason: "a cycle: the value contains itself" };

function wrongType(value: unknown): Fault {
  const reason = `${describe(value)} has no encoding; the default option can map it`;
  return { status: Status.wrongType, reason };
}

class Encoder {
  readonly #instance: Instance;
  readonly #wasm: Exports;
  readonly #settings: Readonly<Settings>;
  /** The arrays and objects around the present value. */
  readonly #open: object[] = [];
  /** The values whose replacements are being written. */
  readonly #replaced: unknown[] = [];

  constructor(instance: Instance, settings: Readonly<Settings>) {
    this.#instance = instance;
    this.#wasm = instance.exports;
    this.#settings = settings;
  }

  /** `matching` says that a path to leave out may go on below this value. */
  write(value: unknown, matching: boolean): void {
    const fault = this.#tryWrite(value, matching);
    if (fault) this.#writeReplacement(value, matching, fault);
  }

  /** Writes nothing if it gives a fault. */
  #tryWrite(value: unknown, matching: boolean): Fault | undefined {
    if (typeof value === "string") {
      const size = this.#instance.putString(value);
      if (size < 0) return { status: Status.surrogate, reason: `the string has ${LONE_SURROGATE}` };
      this.#wasm.writeString(size);
    } else if (typeof value === "number") {
      if (!Number.isSafeInteger(value) || Object.is(value, -0)) return this.#tryFloat(value);
      this.#wasm.writeInt(value);
    } else if (typeof value === "boolean") {
      this.#wasm.writeBool(value ? 1 : 0);
    } else if (value === null) {
      this.#wasm.writeNull();
    } else if (typeof value === "object") {
      return this.#tryObject(value, matching);
    } else if (typeof value === "bigint") {
      if (BigInt.asIntN(64, value) !== value) return this.#tryLongInt(value);
      this.#wasm.writeBigInt(value);
    } else {
      return wrongType(value);
    }
    return undefined;
  }

  #tryFloat(value: number): Fault | undefined {
    if (!Number.isFinite(value))
      return { status: Number.isNaN(value) ? Status.nan : Status.infinity };
    if (Object.is(value, -0))
      return this.#trySpelled("-0.0") ? undefined : { status: Status.negativeZero };
    this.#wasm.writeFloat(value);
    return undefined;
  }

  #tryLongInt(value: bigint): Fault | undefined {
    // No form takes an integer past the largest double, and spelling one could take long.
    if (Number.isFinite(Number(value)) && this.#trySpelled(String(value))) return undefined;
    const also = this.#settings.flags & Flag.jcs ? ", and no double spells it" : "";
    return {
      status: Status.outOfRange,
      reason: `the integer does not fit in 64 signed bits${also}`,
    };
  }

  /** A number that Canon cannot hold may have a place in another form, by its rules for text. */
  #trySpelled(number: string): boolean {
    const size = this.#instance.putString(number);
    return this.#wasm.writeText(size, this.#settings.flags & ~Flag.pretty) === Status.ok;
  }

  #tryObject(value: object, matching: boolean): Fault | undefined {
    if (this.#open.includes(value)) return CYCLE;
    if (Array.isArray(value)) {
      if (!isPlainArray(value)) return wrongType(value);
      this.#writeArray(value, matching);
      return undefined;
    }
    const keys = plainKeys(value);
    if (keys) {
      this.#writeMap(value as Record<string, unknown>, keys, matching);
      return undefined;
    }
    if (Object.getPrototypeOf(value) === Float.prototype)
      return this.#tryFloat((value as Float).valueOf());
    if (!isPlainBytes(value)) return wrongType(value);
    const { flags } = this.#settings;
    if (flags & Flag.jcs) return { status: Status.jcsBytes };
    if (flags & (FORM_FLAGS | Flag.strictJson)) return { status: Status.jsonBytes };
    this.#wasm.writeBytes(this.#instance.putBytes(value));
    return undefined;
  }

  #writeArray(array: readonly unknown[], matching: boolean): void {
    const wasm = this.#wasm;
    const { length } = array;
    const depth = this.#enter(array, wasm.beginArray());
    for (let i = 0; i < length; ++i) {
      const match = matching ? wasm.matchIndex(depth, i, length) : Match.none;
      // A null holds the place until the library cuts it out, so that a refusal has the true index.
      this.write(match === Match.named ? null : array[i], match === Match.inside);
    }
    wasm.endArray();
    this.#open.pop();
  }

  #writeMap(object: Record<string, unknown>, keys: readonly string[], matching: boolean): void {
    const wasm = this.#wasm;
    const depth = this.#enter(object, wasm.beginMap());
    for (const key of keys) {
      let size = this.#instance.putString(key);
      if (size < 0) size = this.#putReplacementKey(key);
      const match = matching ? wasm.matchKey(depth, size) : Match.none;
      if (match === Match.named) continue;
      wasm.writeKey(size);
      this.write(object[key], match === Match.inside);
    }
    wasm.endMap();
    this.#open.pop();
  }

  /** Gives the container's depth, which is 0 for the root. */
  #enter(container: object, status: number): number {
    if (status !== Status.ok) throw this.#refusal({ status });
    return this.#open.push(container) - 1;
  }

  #writeReplacement(value: unknown, matching: boolean, fault: Fault): void {
    if (this.#replaced.includes(value)) throw this.#refusal(CYCLE);
    const { fallback } = this.#settings;
    const replacement = fallback?.(value);
    if (replacement === undefined) throw this.#refusal(fault);
    this.#replaced.push(value);
    const secondFault = this.#tryWrite(replacement, matching);
    if (secondFault) throw this.#refusal(secondFault);
    this.#replaced.pop();
  }

  #putReplacementKey(key: string): number {
    const { fallback } = this.#settings;
    const replacement = fallback?.(key);
    const size = typeof replacement === "string" ? this.#instance.putString(replacement) : -1;
    if (size >= 0) return size;
    throw this.#refusal({ status: Status.surrogate, reason: `a key has ${LONE_SURROGATE}` });
  }

  #refusal({ status, reason }: Fault): CanonError {
    // The writer may have failed before, and that failure comes first.
    const error = this.#instance.writerRefusal(status);
    return reason && this.#wasm.finish() === status
      ? new CanonError(error.status, reason, error)
      : error;
  }
}

/** The value's bytes, in which the items of arrays that `settings.paths` name are null. */
export function writeValue(instance: Instance, value: unknown, settings: Readonly<Settings>): Span {
  // Values that come with a `default` or with parts to leave out would often be declined.
  if (settings.fallback === undefined && settings.paths.length === 0) {
    instance.shortcut ??= new Shortcut(instance);
    const size = instance.shortcut.write(value);
    if (size >= 0) return instance.input(size);
  }
  instance.exports.resetWriter();
  new Encoder(instance, settings).write(value, settings.paths.length > 0);
  const status = instance.exports.finish();
  if (status !== Status.ok) throw instance.writerRefusal(status);
  return instance.output();
}
