// One instance of the WebAssembly module: its memory, and the ways in and out of it.
import { CanonError } from "./error.ts";
import { encoder, writeSha256 } from "./host.ts";
import type { Shortcut } from "./shortcut.ts";
import {
  type Address,
  type Exports,
  Hint,
  type Imports,
  type Span,
  Status,
  type Visitor,
} from "./wasm.ts";

/** The module has 2 GiB of memory, and a job needs a few times its input. */
export const LARGEST_INPUT = 512 * 2 ** 20;
const FIRST_INPUT_CAPACITY = 16 * 2 ** 10;
/** Up to this length, a loop copies a string faster than a call to the host. */
export const LONGEST_SHORT_STRING = 24;

// By default a decoder drops U+FEFF from the start of a string.
const decoder = new TextDecoder("utf-8", { ignoreBOM: true });

export const LONE_SURROGATE = "a lone surrogate, which is not Unicode";

const ADVICE = new Map<number, string>([
  [Hint.jsonLines, "; for JSON Lines, use hashLines"],
  [Hint.textNotBytes, "; for text, use fromText, fmt or hashText"],
  [Hint.bytesNotText, "; for Canon bytes, use decode, toText or hash"],
  [Hint.compressed, "; decompress it first"],
  [Hint.roundInts, "; the roundInts option allows that"],
]);

function ignore(): void {}

export function checkInputSize(size: number): void {
  if (size > LARGEST_INPUT) throw new RangeError("the input is larger than the limit of 512 MiB");
}

export class Instance {
  readonly exports: Exports;
  /** The paths that the module has compiled. */
  paths: readonly string[] = [];
  /** Made when it is first needed. */
  shortcut: Shortcut | undefined;
  /** When the pool stops lending it, by `performance.now()`. */
  expiry: number | undefined;

  #visitor: Visitor = ignore;
  #changes: string[] = [];
  /** In the last document. */
  #loneSurrogate: Address | undefined;
  readonly #resultsAddress: Address;
  #inputAddress: Address;
  #inputCapacity = FIRST_INPUT_CAPACITY;
  // When the memory grows, these become empty.
  #buffer = new ArrayBuffer(0);
  #memory = new Uint8Array();
  #input = new Uint8Array();
  #results = new Uint32Array();

  constructor(module: WebAssembly.Module) {
    const host = {
      outOfMemory() {
        throw new RangeError("out of memory");
      },
      sha256: (address, size, digest) =>
        writeSha256(this.view({ address, size }), this.memory, digest),
      token: (role, kind, data, size, number) => this.#visitor(role, kind, data, size, number),
      change: (line) => void this.#changes.push(this.cString(line)),
    } satisfies Imports;
    this.exports = new WebAssembly.Instance(module, { host }).exports as unknown as Exports;
    this.exports._initialize();
    this.#resultsAddress = this.exports.start();
    this.#inputAddress = this.exports.resizeInput(this.#inputCapacity);
  }

  get memory(): Uint8Array {
    if (this.#memory.length === 0) this.#makeViews();
    return this.#memory;
  }

  #makeViews(): void {
    const { buffer } = this.exports.memory;
    this.#buffer = buffer;
    this.#memory = new Uint8Array(buffer);
    this.#input = new Uint8Array(buffer, this.#inputAddress, this.#inputCapacity);
    this.#results = new Uint32Array(buffer, this.#resultsAddress, 8);
  }

  /** The input buffer, which keeps its content as it grows. */
  inputWithRoom(size: number): Uint8Array {
    if (size < this.#input.length) return this.#input;
    if (size >= this.#inputCapacity) {
      this.#inputCapacity = Math.max(size + 1, Math.min(2 * this.#inputCapacity, LARGEST_INPUT));
      this.#inputAddress = this.exports.resizeInput(this.#inputCapacity);
    }
    this.#makeViews();
    return this.#input;
  }

  /** Copies bytes to the input buffer, and gives their size. */
  putBytes(bytes: Uint8Array): number {
    const { length } = bytes;
    checkInputSize(length);
    this.inputWithRoom(length).set(bytes);
    return length;
  }

  /** Writes a string's UTF-8 to the input buffer. Gives its size, or -1 for a lone surrogate. */
  putString(text: string): number {
    const { length } = text;
    if (length <= LONGEST_SHORT_STRING) {
      const input = this.inputWithRoom(LONGEST_SHORT_STRING);
      let all = 0;
      for (let i = 0; i < length; ++i) {
        const unit = text.charCodeAt(i);
        input[i] = unit;
        all |= unit;
      }
      if (all < 0x80) return length;
    }
    const size = this.#encode(text);
    return size === length || text.isWellFormed() ? size : -1;
  }

  #encode(text: string): number {
    checkInputSize(text.length);
    const { read, written } = encoder.encodeInto(text, this.inputWithRoom(text.length));
    if (read === text.length) return written;
    const room = Math.min(written + 3 * (text.length - read), LARGEST_INPUT + 4);
    const rest = encoder.encodeInto(text.slice(read), this.inputWithRoom(room).subarray(written));
    checkInputSize(written + rest.written);
    return written + rest.written;
  }

  /**
   * Writes a document to the input buffer. A string's first lone surrogate goes in as three bytes
   * that UTF-8 forbids, so that the library finds its place as for any other fault.
   */
  put(input: string | Uint8Array): Span {
    let size = typeof input === "string" ? this.putString(input) : this.putBytes(input);
    this.#loneSurrogate = undefined;
    if (size < 0 && typeof input === "string") {
      const offset = this.#encode(input.slice(0, input.search(/\p{Surrogate}/u)));
      size = this.#encode(input);
      this.#input.set([0xed, 0xa0, 0x80], offset);
      this.#loneSurrogate = this.#inputAddress + offset;
    }
    return this.input(size);
  }

  /** The start of the input buffer. */
  input(size: number): Span {
    return { address: this.#inputAddress, size };
  }

  /** Checks the bytes in the input buffer, and shows `visitor` their tokens. Gives a status. */
  visit(size: number, visitor: Visitor): number {
    this.#visitor = visitor;
    const status = this.exports.visit(size);
    this.#visitor = ignore;
    return status;
  }

  /** The lines of a diff between two good documents. */
  diff(first: Uint8Array, second: Uint8Array): string[] {
    const input = this.inputWithRoom(first.length + second.length);
    input.set(first);
    input.set(second, first.length);
    this.exports.diff(first.length, second.length);
    return this.#changes.splice(0);
  }

  result(index: number): number {
    if (this.#results.length === 0) this.#makeViews();
    return this.#results[index] as number;
  }

  output(): Span {
    return { address: this.result(0), size: this.result(1) };
  }

  view({ address, size }: Span): Uint8Array {
    if (this.#memory.length === 0) this.#makeViews();
    return new Uint8Array(this.#buffer, address, size);
  }

  copy({ address, size }: Span): Uint8Array<ArrayBuffer> {
    return this.memory.slice(address, address + size);
  }

  string(span: Span): string {
    return decoder.decode(this.view(span));
  }

  cString(address: Address): string {
    return this.string({ address, size: this.memory.indexOf(0, address) - address });
  }

  /** Throws unless the job that read `input` succeeded. */
  require(status: number, input: Span): void {
    if (status !== Status.ok) throw this.refusal(input);
  }

  /** Why the last job refused its input. */
  refusal({ address, size }: Span, needlessHint?: number): CanonError {
    this.exports.explain(address, size);
    const error = this.#explained(needlessHint);
    if (error.code !== "text" || address + error.offset !== this.#loneSurrogate) return error;
    return new CanonError("text-surrogate", `the string has ${LONE_SURROGATE}`, error);
  }

  /** The writer's failure; or, if it has none, one of this status at the place it has reached. */
  writerRefusal(status: number): CanonError {
    this.exports.explainWriter(status);
    return this.#explained().at({ offset: -1 });
  }

  #explained(needlessHint?: number): CanonError {
    const hint = this.result(6);
    const advice = (hint !== needlessHint && ADVICE.get(hint)) || "";
    return new CanonError(this.cString(this.result(0)), this.cString(this.result(1)) + advice, {
      path: this.cString(this.result(2)),
      offset: this.result(3),
      line: this.result(4),
      column: this.result(5),
    });
  }
}
