// What is timed: each file whole, and its records one at a time.
import { readFileSync } from "node:fs";
import { basename } from "node:path";

export interface Input {
  name: string;
  kind: "documents" | "records";
  texts: string[];
  /** Of the UTF-8. */
  size: number;
}

const FEWEST_RECORDS = 20;
const MOST_RECORDS = 2000;
const LARGEST_MEAN_RECORD = 8192;

function inputOf(name: string, kind: Input["kind"], texts: string[]): Input {
  const bytes = texts.map((text) => Buffer.from(text));
  // Decoded afresh, as strings from a file or a socket are.
  return { name, kind, texts: bytes.map(String), size: Buffer.concat(bytes).length };
}

/** The arrays and objects in the container that holds most of them. */
function recordsIn(value: unknown): object[] {
  if (typeof value !== "object" || value === null) return [];
  const own = Object.values(value).filter((item) => typeof item === "object" && item !== null);
  return own.map(recordsIn).reduce((most, next) => (next.length > most.length ? next : most), own);
}

export function inputsOf(file: string): Input[] {
  const text = readFileSync(file, "utf8");
  const name = basename(file);
  if (/\.(ndjson|jsonl)$/.test(file)) return [inputOf(name, "records", text.trim().split("\n"))];

  const whole = inputOf(name, "documents", [text]);
  const texts = recordsIn(JSON.parse(text))
    .slice(0, MOST_RECORDS)
    .map((record) => JSON.stringify(record));
  const records = inputOf(name, "records", texts);
  const hasRecords =
    texts.length >= FEWEST_RECORDS && records.size <= LARGEST_MEAN_RECORD * texts.length;
  return hasRecords ? [whole, records] : [whole];
}
