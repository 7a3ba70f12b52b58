import assert from "node:assert/strict";
import { hash } from "node:crypto";
import { test } from "node:test";
import canonicalize from "canonicalize";
import { canon, refuses, seeded } from "./support.js";

const draw = seeded(1);
// Enough for several pieces of text and many batches, with a record that is longer than a piece.
const records = Array.from({ length: 5000 }, (_, id) =>
  JSON.stringify({ note: "é🐍x".repeat(id === 2000 ? 100_000 : draw(60)), id }),
);

test("each record has the hash that it has alone", () => {
  const expected = records.map((record) => hash("sha256", canon.fromText(record)));
  const text = records.join("\n");
  assert.deepEqual(canon.hashLines(text), expected);
  assert.deepEqual(canon.hashLines(Buffer.from(text)), expected);
  assert.deepEqual(canon.hashLines(`\ufeff${records.join("\r\n \r\n")}\r\n\n`), expected);
});

test("forms and paths", () => {
  const expected = records.map((record) => {
    const { note } = JSON.parse(record);
    return hash("sha256", canonicalize({ note }));
  });
  assert.deepEqual(canon.hashLines(records.join("\n"), { form: "jcs", without: "$.id" }), expected);
});

test("any number of records", () => {
  const one = hash("sha256", Uint8Array.of(3, 2));
  for (const count of [0, 1, 255, 256, 257, 512]) {
    assert.deepEqual(canon.hashLines("1\n".repeat(count)), Array(count).fill(one));
  }
  assert.deepEqual(canon.hashLines(" \n\n"), []);
});

test("a refusal has its place in the whole text", () => {
  for (const index of [0, 1, 300, 2001, 4999]) {
    const before = records.slice(0, index).map((record) => `${record}\r\n\n`);
    const text = `${before.join("")}{"a":[1,?]}\n${records[0]}`;
    const offset = Buffer.byteLength(before.join("")) + 8;
    for (const input of [text, Buffer.from(text)]) {
      refuses(() => canon.hashLines(input), { offset, line: 2 * index + 1, column: 9 });
    }
  }
});

test("a record ends only at a line feed", () => {
  refuses(() => canon.hashLines("1\r2\r"), /carriage return|CR/);
  assert.throws(
    () => canon.hashLines("{} {}"),
    (error) => error.code === "text" && !error.message.includes("hashLines"),
  );
});
