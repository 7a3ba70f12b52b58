// Random values against a plain encoder written from the specification, and against canonicalize.
import assert from "node:assert/strict";
import { test } from "node:test";
import canonicalize from "canonicalize";
import { CanonError, canon, Float, seeded } from "./support.js";

function varint(number) {
  const big = BigInt(number);
  return big < 128n ? [Number(big)] : [Number(big % 128n) + 128, ...varint(big / 128n)];
}

const sized = (bytes) => Buffer.concat([Buffer.from(varint(bytes.length)), bytes]);
const tagged = (head, ...parts) => Buffer.concat([Buffer.from(head), ...parts]);

function reference(value) {
  if (value === null) return tagged([0]);
  if (typeof value === "boolean") return tagged([value ? 2 : 1]);
  if (typeof value === "string") return tagged([6], sized(Buffer.from(value)));
  if (value instanceof Uint8Array) return tagged([5], sized(value));
  if (typeof value === "bigint" || Number.isSafeInteger(value)) {
    return tagged([3, ...varint(value < 0 ? -2n * BigInt(value) - 1n : 2n * BigInt(value))]);
  }
  if (typeof value === "number" || value instanceof Float) {
    const bits = Buffer.alloc(8);
    bits.writeDoubleBE(value);
    return tagged([4], bits);
  }
  if (Array.isArray(value)) return tagged([7, ...varint(value.length)], ...value.map(reference));
  const entries = Object.entries(value)
    .map(([key, item]) => [Buffer.from(key), reference(item)])
    .sort(([a], [b]) => Buffer.compare(a, b));
  return tagged([8, ...varint(entries.length)], ...entries.flatMap(([k, v]) => [sized(k), v]));
}

const LETTERS = [...'ab19 "\\\n\0\x7f\x80é€\ue000\uffff🐍'];

function generator(seed, isJson) {
  const draw = seeded(seed);
  const pick = (list) => list[draw(list.length)];
  const string = (length) => {
    const letters = LETTERS.slice(0, pick([2, 4, LETTERS.length]));
    return Array.from({ length }, () => pick(letters)).join("");
  };
  // Near each power of two, where a varint grows.
  const int = () => pick([1, -1]) * (2 ** draw(54) + draw(5) - 2) + 0;
  const leaves = [
    () => pick([null, true, false]),
    int,
    () => (draw(2 ** 30) - 2 ** 29) * 10 ** (draw(60) - 40),
    () => string(pick([0, 1, 3, 23, 24, 25, 43, 64, 127, 128, 200])),
  ];
  if (!isJson) {
    leaves.push(
      () => BigInt(int()) * 511n,
      () => new Float(int()),
      () => Uint8Array.from({ length: draw(200) }, () => draw(256)),
    );
  }
  const value = (depth) => {
    if (depth === 0 || draw(3) === 0) return pick(leaves)();
    const isWide = draw(30) === 0;
    const items = Array.from({ length: draw(isWide ? 300 : 6) }, () =>
      value(isWide ? 0 : depth - 1),
    );
    if (draw(2) === 0) return items;
    return Object.fromEntries(items.map((item) => [string(draw(isWide ? 9 : 3)), item]));
  };
  return () => value(4);
}

for (const isJson of [true, false]) {
  test(`${isJson ? "JSON" : "all"} values encode as the specification says, and decode`, () => {
    const next = generator(1, isJson);
    for (let i = 0; i < 1500; ++i) {
      const value = next();
      const expected = reference(value).toString("hex");
      // Keys are written another way once they have been seen.
      for (const options of [{}, {}, { default: assert.fail }, { without: "$..absent" }]) {
        assert.equal(canon.encode(value, options).toHex(), expected);
      }
      assert.equal(reference(canon.decode(Uint8Array.fromHex(expected))).toString("hex"), expected);
    }
  });
}

test("strings and keys at each size where their length grows", () => {
  for (const size of [128, 16384, 2 ** 21]) {
    for (const letter of ["x", "é", "€"]) {
      for (const more of [-1, 0, 1]) {
        const text = letter.repeat(Math.floor(size / Buffer.byteLength(letter)) + more);
        const value = [{ [text]: text }, { [text]: 1 }];
        assert.ok(reference(value).equals(canon.encode(value)));
      }
    }
  }
});

test("jcs agrees with canonicalize", () => {
  const next = generator(2, true);
  for (let i = 0; i < 1500; ++i) {
    const value = next();
    assert.equal(canon.stringify(value, { form: "jcs" }), canonicalize(value));
    assert.equal(canon.jcs(JSON.stringify(value, null, 1)), canonicalize(value));
  }
});

test("without cuts values as it cuts bytes", () => {
  const paths = ["$.a", "$..b", "$[0]", "$[*][-1]", "$..[1:3]", "$.*.a.*", "$..['']", "$[::2].ab"];
  const [next, draw] = [generator(3, false), seeded(3)];
  for (let i = 0; i < 1500; ++i) {
    const value = next();
    const without = paths.filter(() => draw(3) === 0);
    assert.deepEqual(canon.encode(value, { without }), canon.without(reference(value), without));
  }
});

test("damaged bytes are refused, or encode to themselves", () => {
  const [next, draw] = [generator(4, false), seeded(4)];
  const counts = { accepted: 0, refused: 0 };
  for (let i = 0; i < 3000; ++i) {
    const bytes = reference(next());
    bytes[draw(bytes.length)] ^= 1 << draw(8);
    if (canon.isCanonical(bytes)) {
      assert.ok(bytes.equals(canon.encode(canon.decode(bytes))));
      ++counts.accepted;
    } else {
      assert.throws(() => canon.decode(bytes), CanonError);
      ++counts.refused;
    }
  }
  assert.ok(counts.accepted > 300 && counts.refused > 300);
});
