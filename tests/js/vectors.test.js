import assert from "node:assert/strict";
import { hash } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { canon, data, needsData, readJson, refuses, root } from "./support.js";
import { runVectors, VECTOR_FILES } from "./vectors.js";

for (const file of VECTOR_FILES) {
  test(`vectors/${file}.json`, () => {
    const { count, failures } = runVectors(canon, file, readJson(root, `vectors/${file}.json`));
    assert.deepEqual(failures, []);
    assert.ok(count > 100);
  });
}

test("a wrong vector is noticed", () => {
  const wrong = [{ id: "x", hex: "09", error: "unknown-tag", offset: 1 }];
  assert.equal(runVectors(canon, "invalid", wrong).failures.length, 4);
});

test("the original implementation's vectors", needsData, () => {
  for (const { text, hex } of readJson(data, "bxm-vectors/valid.json")) {
    assert.equal(canon.fromText(text).toHex(), hex);
  }
  for (const { hex, error } of readJson(data, "bxm-vectors/invalid.json")) {
    refuses(() => canon.check(Uint8Array.fromHex(hex)), { code: error });
  }
});

test("real files have the hashes that the original gives", needsData, () => {
  const list = readFileSync(join(data, "corpus/canon-hashes.txt"), "utf8");
  const rows = [...list.matchAll(/^(\w{64}) +(\S+\.json)$/gm)];
  assert.ok(rows.length > 5);
  for (const [, expected, name] of rows) {
    const file = readFileSync(join(data, "corpus", name));
    assert.equal(canon.hashText(file), expected, name);
    assert.equal(canon.hashText(file.toString()), expected, name);
    assert.equal(canon.hashValue(canon.decode(canon.fromText(file))), expected, name);
  }
});

test("the files of RFC 8785, from text and from values", needsData, () => {
  const names = readdirSync(join(data, "jcs/input"));
  assert.ok(names.length > 5);
  for (const name of names) {
    const [input, output] = ["input", "output"].map((side) =>
      readFileSync(join(data, "jcs", side, name), "utf8"),
    );
    assert.equal(canon.jcs(input), output);
    assert.equal(canon.stringify(JSON.parse(input), { form: "jcs" }), output);
    assert.equal(canon.hashText(input, { form: "jcs" }), hash("sha256", output));
  }
});
