/** Where a refused input goes wrong, as far as that is known. */
export interface Place {
  offset?: number;
  path?: string;
  line?: number;
  column?: number;
}

/** Bytes, text, a value or a path that Canon refuses. */
export class CanonError extends Error {
  override readonly name = "CanonError";
  /** A stable name such as `"keys-out-of-order"`. Every fault in text is `"text"`. */
  readonly code: string;
  /** The same, but it tells the faults in text apart, as in `"text-duplicate-key"`. */
  readonly status: string;
  /** The fault in words, without its place. */
  readonly reason: string;
  /** In bytes, into the input or its UTF-8; -1 where there is none. */
  readonly offset: number;
  /** Such as `$.items[0]`; empty where the fault has no place in a value. */
  readonly path: string;
  /** From 1; 0 unless the input is text. */
  readonly line: number;
  /** From 1, in characters; 0 unless the input is text. */
  readonly column: number;

  constructor(status: string, reason: string, place: Place = {}) {
    const { offset = -1, path = "", line = 0, column = 0 } = place;
    const code = status.startsWith("text-") ? "text" : status;
    super(
      `${code}${offset < 0 ? "" : ` at byte ${offset}`}: ${reason}` +
        (path ? ` (at ${path})` : "") +
        (line > 1 ? `, line ${line}, column ${column}` : ""),
    );
    this.code = code;
    this.status = status;
    this.reason = reason;
    this.offset = offset;
    this.path = path;
    this.line = line;
    this.column = column;
  }

  /** The same refusal with a part of its place changed. */
  at(place: Place): CanonError {
    return new CanonError(this.status, this.reason, { ...this, ...place });
  }
}
