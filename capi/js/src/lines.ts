// The hashes of JSON Lines. The text goes to the module in pieces, so its size has no limit.
import type { Text } from "./api.ts";
import type { Settings } from "./arguments.ts";
import type { Instance } from "./instance.ts";
import { usePaths } from "./paths.ts";
import { Hint, Status } from "./wasm.ts";

const PIECE_LENGTH = 256 * 2 ** 10;
const HASH_LENGTH = 64;
const LINE_FEED = 0x0a;

/** Just after the first line feed from `start` on, or the text's end. */
function nextLineStart(text: Text, start: number): number {
  const end = typeof text === "string" ? text.indexOf("\n", start) : text.indexOf(LINE_FEED, start);
  return end < 0 ? text.length : end + 1;
}

function part(text: Text, start: number, end: number): Text {
  return typeof text === "string" ? text.slice(start, end) : text.subarray(start, end);
}

function countLines(wholeLines: Text): number {
  let count = 0;
  for (let at = 0; at < wholeLines.length; at = nextLineStart(wholeLines, at)) ++count;
  return count;
}

export function hashLines(instance: Instance, text: Text, { flags, paths }: Settings): string[] {
  usePaths(instance, paths);
  const hashes: string[] = [];
  let offset = 0;
  for (let start = 0, end = 0; start < text.length; start = end) {
    end = nextLineStart(text, start + PIECE_LENGTH);
    const piece = instance.put(part(text, start, end));
    const pieceEnd = piece.address + piece.size;
    for (let rest = piece.address; rest < pieceEnd; rest = instance.result(2)) {
      if (
        instance.exports.hashLines(rest, pieceEnd - rest, flags, paths.length > 0) !== Status.ok
      ) {
        const record = instance.output();
        const error = instance.refusal(record, Hint.jsonLines);
        const before = instance.view({ ...piece, size: record.address - piece.address });
        const linesBefore = part(before, 0, before.lastIndexOf(LINE_FEED) + 1);
        throw error.at({
          offset: offset + before.length + error.offset,
          line: countLines(part(text, 0, start)) + countLines(linesBefore) + 1,
        });
      }
      const hex = instance.string(instance.output());
      for (let at = 0; at < hex.length; at += HASH_LENGTH)
        hashes.push(hex.slice(at, at + HASH_LENGTH));
    }
    offset += piece.size;
  }
  return hashes;
}
