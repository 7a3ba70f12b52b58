// Text and bytes: the original package's functions, and those added beside them.
import assert from "node:assert/strict";
import { hash } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { runInNewContext } from "node:vm";
import { gzipSync } from "node:zlib";
import { canon, load, readJson, refuses, root } from "./support.js";

const TEXT = '{"b":1,"a":2}';
const BYTES = Uint8Array.fromHex("08020161030401620302");
const HASH = hash("sha256", BYTES);

test("the original package's functions", () => {
  assert.deepEqual(canon.fromText(TEXT), BYTES);
  assert.equal(canon.toText(BYTES), '{"a":2,"b":1}');
  assert.equal(canon.toText(BYTES, { pretty: true }), '{\n  "a": 2,\n  "b": 1\n}');
  assert.equal(canon.fmt(TEXT, { pretty: true }), '{\n  "a": 2,\n  "b": 1\n}');
  assert.equal(canon.check(BYTES), undefined);
  assert.equal(canon.hash(BYTES), HASH);
  assert.deepEqual([TEXT, TEXT].map(canon.hashText), [HASH, HASH]);
  assert.deepEqual(
    canon.diffText('{"n":3,"tags":["a","b"]}', '{"n":4,"tags":["a"],"a key":null}'),
    ["~ $.n 3 -> 4", '- $.tags[1] "b"', '+ $["a key"] null'],
  );
  assert.deepEqual(canon.diffText(TEXT, '{"a":2, "b":1}'), []);
});

test("there is one module, of the library's version", async () => {
  assert.equal(await load(), canon);
  const project = readFileSync(join(root, "CMakeLists.txt"), "utf8");
  assert.equal(canon.version, /project\(canon VERSION (\S+)/.exec(project)[1]);
  assert.equal(readJson(root, "build/js/package/package.json").version, canon.version);
});

test("bytes come in any buffer or view", () => {
  const padded = Uint8Array.from([9, 9, ...BYTES, 9, 9]).buffer;
  const shared = new Uint8Array(new SharedArrayBuffer(BYTES.length));
  shared.set(BYTES);
  const foreign = runInNewContext(`Uint8Array.of(${BYTES})`);
  const views = [new DataView(padded, 2, 10), new Uint16Array(padded, 2, 5), Buffer.from(BYTES)];
  for (const bytes of [BYTES.buffer, shared, shared.buffer, foreign, foreign.buffer, ...views]) {
    assert.equal(canon.hash(bytes), HASH);
  }
});

test("results are copies", () => {
  const first = canon.fromText(TEXT);
  canon.fromText(`"${"x".repeat(1e6)}"`);
  assert.deepEqual(first, BYTES);
  assert.equal(first.buffer.byteLength, BYTES.length);
});

test("arguments of the wrong type", () => {
  for (const wrong of [undefined, null, 7, [0], { length: 1, 0: 0 }]) {
    for (const job of [
      "fromText",
      "fmt",
      "jcs",
      "hashText",
      "hashLines",
      "checkForm",
      "diffText",
    ]) {
      assert.throws(() => canon[job](wrong, job === "diffText" ? "1" : {}), TypeError, job);
    }
    for (const job of ["toText", "check", "isCanonical", "hash", "decode"]) {
      assert.throws(() => canon[job](wrong), TypeError, job);
    }
  }
  assert.throws(() => canon.hash(TEXT), { name: "TypeError", message: /hashText/ });
  assert.throws(() => canon.hashText({}), { name: "TypeError", message: /hashValue/ });
});

test("no option is ignored", () => {
  for (const options of [
    "jcs",
    ["$.a"],
    { withuot: "$.a" },
    { form: "JCS" },
    { without: [1] },
    { without: null },
    { pretty: true },
    { roundInts: true },
    { form: "jcs", roundInts: "no" },
    { default: {} },
  ]) {
    assert.throws(() => canon.hashText(TEXT, options), TypeError, JSON.stringify(options));
  }
  assert.throws(() => canon.jcs(TEXT, { form: "tuf" }), TypeError);
  assert.throws(() => canon.fmt(TEXT, { form: "jcs", pretty: true }), TypeError);
  assert.equal(canon.hashText(TEXT, { form: undefined, without: [] }), HASH);
});

test("a refusal says where", () => {
  refuses(() => canon.hashText('{"é":\n {"to":1,"t\\u006f":2}}'), {
    name: "CanonError",
    code: "text",
    status: "text-duplicate-key",
    offset: 16,
    path: '$["é"].to',
    line: 2,
    column: 10,
    message: /^text at byte 16: /,
  });
  refuses(() => canon.check(Uint8Array.fromHex("0701038000")), {
    code: "overlong-varint",
    offset: 3,
    line: 0,
    message: /^overlong-varint at byte 3: /,
  });
});

test("a refusal advises this package's own names", () => {
  refuses(() => canon.hashText("1\n2\n"), /hashLines/);
  refuses(() => canon.hashText(BYTES), /decode, toText or hash/);
  refuses(() => canon.hash(Buffer.from(TEXT)), /hashText/);
  refuses(() => canon.hashText(gzipSync(TEXT)), /decompress/);
  refuses(() => canon.jcs("9007199254741001"), /roundInts/);
  refuses(() => canon.stringify(9007199254741001n, { form: "jcs" }), /roundInts/);
});

test("files as people save them", () => {
  for (const text of [`\ufeff${TEXT}`, '{\r\n"b":1,\r"a":2\n}\r\n\r\n']) {
    assert.equal(canon.hashText(text), HASH);
    assert.equal(canon.hashText(Buffer.from(text)), HASH);
  }
  refuses(() => canon.hashText(Buffer.from(`\ufeff${TEXT}`, "utf16le")), /UTF-16/);
  refuses(() => canon.hashText(Buffer.from('"é"', "latin1")), /UTF-8/);
  refuses(() => canon.hashText("[1,2,]"), /trailing comma/);
  refuses(() => canon.hashText(" \n"), /empty/);
});

test("a lone surrogate in text is refused, never replaced", () => {
  for (const padding of ["", "é", "x".repeat(100), "🐍".repeat(20000)]) {
    const text = `["${padding}\ud9ab"]`;
    const offset = 2 + Buffer.byteLength(padding);
    for (const job of [canon.fromText, canon.hashText, canon.hashLines, canon.jcs]) {
      refuses(() => job(text), { code: "text", offset, path: "$[0]", reason: /surrogate/ });
    }
  }
  assert.equal(canon.fmt('"\ufffd\ufeff"'), '"\ufffd\ufeff"');
});

test("each form reads numbers by its own rules", () => {
  const text = '{"wei":20000000000000000000,"z":-0.0,"sig":"x"}';
  assert.equal(canon.jcs(text, { without: "$.sig" }), '{"wei":20000000000000000000,"z":0}');
  assert.equal(canon.jcs("9007199254741001", { roundInts: true }), "9007199254741000");
  assert.equal(canon.fmt("[1e10]", { form: "matrix" }), "[10000000000]");
  refuses(() => canon.fmt("[1.0]", { form: "tuf" }), { status: "text-form-number" });
  assert.equal(canon.toText(canon.fromText('"\\n"'), { form: "tuf" }), '"\n"');
  assert.equal(canon.hash(BYTES, { form: "matrix" }), hash("sha256", '{"a":2,"b":1}'));
  refuses(() => canon.fromText('h"00"', { strictJson: true }), { status: "text-json-bytes" });
  const [early, late] = ["1767225600.123456701", "1767225600.123456789"];
  refuses(() => canon.diffText(early, late, { exactFloats: true }), {
    status: "text-inexact-float",
  });
});

test("checkForm", () => {
  canon.checkForm('{"a":1}', { form: "jcs" });
  canon.checkForm('{"a":1.0}');
  refuses(() => canon.checkForm('{"a":1.0}', { form: "jcs" }), { offset: 6 });
});

test("without", () => {
  const text = '{"sig":1,"item":{"sig":2}}';
  const expected = canon.fromText('{"item":{"sig":2}}');
  assert.deepEqual(canon.without(canon.fromText(text), "$.sig"), expected);
  assert.equal(canon.hashText(text, { without: ["$.sig", "$.none"] }), hash("sha256", expected));
  assert.equal(canon.fmt(text, { without: "$..sig" }), '{"item":{}}');
  assert.equal(canon.fmt(text), '{"item":{"sig":2},"sig":1}');
  assert.deepEqual(canon.diffText(text, '{"item":{}}', { without: "$..sig" }), []);
  refuses(() => canon.fmt('{"a":{"b":1,"b":2}}', { without: "$.a" }), { path: "$.a.b" });
  for (const path of ["sig", "$.", "$", "$.a\0", "$.\ud800"]) {
    refuses(() => canon.fmt(text, { without: path }), { code: "bad-path" });
  }
  assert.equal(canon.fmt(text, { without: "$..sig" }), '{"item":{}}');
});

test("paths that the caller changes later", () => {
  const without = ["$.a"];
  assert.equal(canon.fmt(TEXT, { without }), '{"b":1}');
  without[0] = "$.b";
  assert.equal(canon.fmt(TEXT, { without }), '{"a":2}');
});
