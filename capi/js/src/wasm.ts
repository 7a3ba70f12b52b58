// The module's interface: wasm/exports.c, and the numbers of <canon/canon.h> that cross it.

export const MAX_DEPTH = 512;

export const Flag = {
  pretty: 1,
  jcs: 2,
  roundInts: 4,
  matrix: 8,
  tuf: 16,
  strictJson: 32,
  exactFloats: 64,
  fromBytes: 128,
  toBytes: 256,
} as const;

export const Status = {
  ok: 0,
  nan: 5,
  infinity: 6,
  negativeZero: 7,
  tooDeep: 8,
  jcsBytes: 15,
  jsonBytes: 17,
  surrogate: 38,
  wrongType: 64,
  outOfRange: 66,
} as const;

export const Hint = {
  jsonLines: 1,
  textNotBytes: 3,
  bytesNotText: 4,
  compressed: 5,
  roundInts: 6,
} as const;

export const Match = { none: 0, inside: 1, named: 2 } as const;

export const Role = { value: 0, key: 1, end: 2 } as const;

export const Kind = {
  null: 0,
  bool: 1,
  int: 2,
  float: 3,
  bytes: 4,
  string: 5,
  array: 6,
  map: 7,
} as const;

/** A place in the module's memory. */
export type Address = number;

/** Bytes in the module's memory, valid until the next job. */
export interface Span {
  readonly address: Address;
  readonly size: number;
}

/** For an int, `data` is the address of its 64 bits. */
export type Visitor = (
  role: number,
  kind: number,
  data: Address,
  size: number,
  number: number,
) => void;

export interface Imports {
  outOfMemory(): never;
  sha256(data: Address, size: number, digest: Address): void;
  token: Visitor;
  change(line: Address): void;
}

/**
 * A `size` with no address is that of what lies in the input buffer. A function that returns a
 * number returns a status, unless it says otherwise.
 */
export interface Exports {
  readonly memory: WebAssembly.Memory;
  _initialize(): void;
  /** Gives the address of the results, eight 32-bit words. */
  start(): Address;
  version(): Address;
  /** Keeps the buffer's content. */
  resizeInput(size: number): Address;

  /** Why the last job refused this. Results: status name, cause, path, offset, line, column, hint. */
  explain(data: Address, size: number): void;
  /** The same for the writer, which fails with `ownFailure` unless it has failed before. */
  explainWriter(ownFailure: number): void;

  checkPath(size: number): number;
  /** They lie in the input buffer, each with a NUL after it. */
  setPaths(count: number): number;
  /** These two give a Match. */
  matchKey(depth: number, size: number): number;
  matchIndex(depth: number, index: number, count: number): number;

  check(size: number): number;
  checkForm(size: number, flags: number): number;
  /** Results: address, size. */
  convert(data: Address, size: number, flags: number, without: boolean): number;
  /**
   * Hashes some records from the front. Results: the address and size of their hashes in hex, or of
   * the record that is refused; and the address of the rest.
   */
  hashLines(data: Address, size: number, flags: number, without: boolean): number;
  /** Of two good documents, back to back. Calls `change` for each. */
  diff(firstSize: number, secondSize: number): void;
  /** Calls `token` for each. */
  visit(size: number): number;

  resetWriter(): void;
  writeNull(): void;
  writeBool(value: number): void;
  writeInt(value: number): void;
  writeBigInt(value: bigint): void;
  writeFloat(value: number): void;
  writeBytes(size: number): void;
  writeString(size: number): void;
  writeKey(size: number): void;
  beginArray(): number;
  endArray(): void;
  beginMap(): number;
  endMap(): void;
  /** Writes the value that a text spells under these flags. A refusal does not fail the writer. */
  writeText(size: number, flags: number): number;
  /** Results: address, size. */
  finish(): number;
}
