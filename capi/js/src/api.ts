// What users see of the package, apart from its two classes.
import type { Float } from "./float.ts";

/** An `ArrayBuffer` or any view of one. */
export type Bytes = ArrayBufferLike | ArrayBufferView;

/** JSON, in which `h"00ff"` is bytes: a string, or its UTF-8. */
export type Text = string | Uint8Array;

/** What `decode` gives. */
export type Value =
  | null
  | boolean
  | number
  | bigint
  | Float
  | string
  | Uint8Array
  | Value[]
  | { [key: string]: Value };

/** Canon's own normal form, or the canonical JSON of RFC 8785, of Matrix, or of TUF and in-toto. */
export type Form = "canon" | "jcs" | "matrix" | "tuf";

/** One or more RFC 9535 paths without filters, such as `$.signature` or `$..id`. */
export type Paths = string | readonly string[];

export interface Options {
  /** The rules for numbers and text. A hash under a form is the SHA-256 of that form's text. */
  form?: Form | undefined;
  /** The parts to leave out. */
  without?: Paths | undefined;
  /** Under `jcs`, round an integer that a double cannot hold, where the default is to refuse it. */
  roundInts?: boolean | undefined;
  /** Refuse a decimal in text that has more digits than its double holds. */
  exactFloats?: boolean | undefined;
  /** Refuse bytes, which JSON lacks. */
  strictJson?: boolean | undefined;
}

export interface Layout {
  /** Indent. Only Canon's own form has this layout. */
  pretty?: boolean | undefined;
}

export interface ValueOptions extends Options {
  /**
   * Gets each value that has no encoding, such as a `Date`, and returns what to encode in its
   * place. It refuses the value by returning `undefined`.
   */
  default?: ((value: unknown) => unknown) | undefined;
}

/**
 * Every function is synchronous. A refusal throws `CanonError`, an argument of the wrong type
 * `TypeError`, and running out of memory `RangeError`. Hashes are 64 lowercase hex digits.
 */
export interface Canon {
  /** The library's version. */
  readonly version: string;

  /** A value's bytes. */
  encode(value: unknown, options?: ValueOptions): Uint8Array<ArrayBuffer>;
  /** The value of bytes, which it checks. Encoding that value gives the same bytes. */
  decode(bytes: Bytes): Value;
  /** A value's hash. */
  hashValue(value: unknown, options?: ValueOptions): string;
  /** A value's text. */
  stringify(value: unknown, options?: ValueOptions & Layout): string;

  /** Text to bytes. */
  fromText(text: Text, options?: Options): Uint8Array<ArrayBuffer>;
  /** Text to its normal form, or to another form. */
  fmt(text: Text, options?: Options & Layout): string;
  /** Text to its RFC 8785 form. */
  jcs(text: Text, options?: Omit<Options, "form">): string;
  /** Throws unless the text is, byte for byte, what `fmt` would give. */
  checkForm(text: Text, options?: Omit<Options, "without"> & Layout): void;
  /** The hash of the value that a text spells. */
  hashText(text: Text, options?: Options): string;
  /** The hash of each record of JSON Lines. Blank lines are skipped. */
  hashLines(text: Text, options?: Options): string[];
  /** What turns `a` into `b`, a line for each change, such as `~ $.n 3 -> 4`. */
  diffText(a: Text, b: Text, options?: Options): string[];

  /** Bytes, which it checks, to text. */
  toText(bytes: Bytes, options?: Options & Layout): string;
  /** Throws unless the bytes are exactly one canonical value. */
  check(bytes: Bytes): void;
  /** Whether the bytes are exactly one canonical value. */
  isCanonical(bytes: Bytes): boolean;
  /** The hash of bytes, which it checks. */
  hash(bytes: Bytes, options?: Options): string;
  /** The bytes, which it checks, less the parts that the paths name. */
  without(bytes: Bytes, paths: Paths): Uint8Array<ArrayBuffer>;
}
