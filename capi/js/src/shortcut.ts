// A shortcut for what `JSON.parse` gives: it writes the bytes with no call into the module for each
// item. It accepts or declines, and never diagnoses; encode.ts is right for every value.
import { writeUtf8 } from "./host.ts";
import { checkInputSize, type Instance, LARGEST_INPUT, LONGEST_SHORT_STRING } from "./instance.ts";
import { isPlainArray, plainNames } from "./kinds.ts";
import { MOST_KEYS_IN_SHAPE, type Shape, shapeOf } from "./shapes.ts";
import { MAX_DEPTH } from "./wasm.ts";

const NULL = 0;
const FALSE = 1;
const TRUE = 2;
const INT = 3;
const FLOAT = 4;
const STRING = 6;
const ARRAY = 7;
const MAP = 8;

const DECLINED = -1;
/** Room for a tag and a varint or a float, or for the unused bytes of a key's last word. */
const SLACK = 16;
/** UTF-16 sorts these above the characters past U+FFFF, and UTF-8 below. */
const SORTS_OTHERWISE = /[\ue000-\uffff]/;

/** Each private method writes at the offset `at`, and gives the offset after that or DECLINED. */
export class Shortcut {
  readonly #instance: Instance;
  #bytes: Uint8Array = new Uint8Array();
  #view: DataView = new DataView(new ArrayBuffer(0));
  #capacity = 0;

  constructor(instance: Instance) {
    this.#instance = instance;
  }

  /** Writes a value's bytes to the input buffer. Gives their size, or -1 if it declines. */
  write(value: unknown): number {
    if (this.#bytes !== this.#instance.inputWithRoom(SLACK)) this.#grow(SLACK);
    return this.#value(value, 0, 0, null);
  }

  #hasRoom(size: number): boolean {
    return size + SLACK <= this.#capacity || this.#grow(size + SLACK);
  }

  #grow(size: number): boolean {
    if (size > LARGEST_INPUT) return false;
    const bytes = this.#instance.inputWithRoom(size);
    this.#bytes = bytes;
    this.#view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
    this.#capacity = bytes.length;
    return true;
  }

  /**
   * `ancestor` is the open container at the last depth that was a power of two. A cycle meets it
   * within three rounds (Brent's method).
   */
  #value(value: unknown, at: number, depth: number, ancestor: object | null): number {
    if (!this.#hasRoom(at)) checkInputSize(at + SLACK);
    if (typeof value === "string") return this.#string(value, this.#tag(STRING, at));
    if (typeof value === "number") return this.#number(value, at);
    if (typeof value === "boolean") return this.#tag(value ? TRUE : FALSE, at);
    if (value === null) return this.#tag(NULL, at);
    if (typeof value !== "object" || value === ancestor || depth === MAX_DEPTH) return DECLINED;
    const watched = (depth & (depth - 1)) === 0 ? value : ancestor;
    return Array.isArray(value)
      ? this.#array(value, at, depth + 1, watched)
      : this.#map(value as Record<string, unknown>, at, depth + 1, watched);
  }

  #tag(tag: number, at: number): number {
    this.#bytes[at] = tag;
    return at + 1;
  }

  /** Of a number below 2^31. */
  #varint(number: number, at: number): number {
    const bytes = this.#bytes;
    for (; number > 0x7f; number >>= 7) bytes[at++] = number | 0x80;
    bytes[at] = number;
    return at + 1;
  }

  #number(number: number, at: number): number {
    if (Object.is(number, -0)) return DECLINED;
    if ((number << 2) >> 2 === number) {
      return this.#varint((number << 1) ^ (number >> 31), this.#tag(INT, at));
    }
    if (Number.isSafeInteger(number)) return this.#longInt(number, this.#tag(INT, at));
    if (!Number.isFinite(number)) return DECLINED;
    this.#view.setFloat64(this.#tag(FLOAT, at), number);
    return at + 9;
  }

  // A double cannot hold every zigzag value, so the varint is written in two parts.
  #longInt(number: number, at: number): number {
    const magnitude = number < 0 ? -number - 1 : number;
    const low = (magnitude << 1) | (number < 0 ? 1 : 0);
    for (let shift = 0; shift < 28; shift += 7) this.#bytes[at++] = (low >> shift) | 0x80;
    return this.#varint((magnitude / 2 ** 27) | 0, at);
  }

  #string(text: string, at: number): number {
    const { length } = text;
    if (!this.#hasRoom(at + 3 * length)) return DECLINED;
    const bytes = this.#bytes;
    if (length <= LONGEST_SHORT_STRING) {
      let all = 0;
      for (let i = 0; i < length; ++i) {
        const unit = text.charCodeAt(i);
        bytes[at + 1 + i] = unit;
        all |= unit;
      }
      if (all < 0x80) return this.#varint(length, at) + length;
    }
    const start = this.#varint(length, at);
    const size = writeUtf8(text, bytes, start);
    if (size === length) return start + size;
    if (!text.isWellFormed()) return DECLINED;
    // The size is at most three times the guess, so its varint is at most a byte longer.
    if (size >= 2 ** (7 * (start - at))) bytes.copyWithin(start + 1, start, start + size);
    return this.#varint(size, at) + size;
  }

  #key(key: string, at: number): number {
    const end = this.#string(key, at);
    return end - at > key.length + 1 && SORTS_OTHERWISE.test(key) ? DECLINED : end;
  }

  #array(array: readonly unknown[], at: number, depth: number, ancestor: object | null): number {
    if (!isPlainArray(array)) return DECLINED;
    const { length } = array;
    if (length > LARGEST_INPUT) return DECLINED;
    at = this.#varint(length, this.#tag(ARRAY, at));
    for (let i = 0; i < length && at !== DECLINED; ++i)
      at = this.#value(array[i], at, depth, ancestor);
    return at;
  }

  #map(
    object: Record<string, unknown>,
    at: number,
    depth: number,
    ancestor: object | null,
  ): number {
    const keys = plainNames(object);
    if (keys === undefined) return DECLINED;
    at = this.#varint(keys.length, this.#tag(MAP, at));
    if (keys.length === 0) return at;
    if (keys.length > MOST_KEYS_IN_SHAPE)
      return this.#dictionary(object, keys, at, depth, ancestor);

    const values = Object.values(object);
    if (values.length !== keys.length) return DECLINED;
    const shape = shapeOf(keys);
    const { order } = shape;
    const words = shape.words ?? (shape.isReused ? this.#encodeKeys(shape, at) : undefined);
    for (let i = 0, word = 0; i < order.length && at !== DECLINED; ++i) {
      const index = order[i] as number;
      if (words === undefined) {
        at = this.#key(keys[index] as string, at);
        if (at === DECLINED) break;
      } else {
        const end = at + (words[word++] as number);
        if (!this.#hasRoom(end)) return DECLINED;
        for (; at < end; at += 4) this.#view.setInt32(at, words[word++] as number, true);
        at = end;
      }
      at = this.#value(values[index], at, depth, ancestor);
    }
    return at;
  }

  #dictionary(
    object: Record<string, unknown>,
    keys: string[],
    at: number,
    depth: number,
    ancestor: object | null,
  ): number {
    if (Object.keys(object).length !== keys.length) return DECLINED;
    for (const key of keys.sort()) {
      at = this.#key(key, at);
      if (at !== DECLINED) at = this.#value(object[key], at, depth, ancestor);
      if (at === DECLINED) break;
    }
    return at;
  }

  /** Fills in the shape's words, unless it declines a key. It scribbles from `at` on. */
  #encodeKeys(shape: Shape, at: number): readonly number[] | undefined {
    const words: number[] = [];
    for (const index of shape.order) {
      const end = this.#key(shape.keys[index] as string, at);
      if (end === DECLINED) return undefined;
      words.push(end - at);
      for (let from = at; from < end; from += 4) words.push(this.#view.getInt32(from, true));
    }
    shape.words = words;
    return words;
  }
}
