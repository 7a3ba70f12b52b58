import assert from "node:assert/strict";
import { test } from "node:test";
import { runInNewContext } from "node:vm";
import { canon, Float, refuses } from "./support.js";

const hex = (value, options) => canon.encode(value, options).toHex();
const nested = (depth) => JSON.parse("[".repeat(depth) + "]".repeat(depth));

test("numbers", () => {
  for (const [value, expected] of [
    [0, "0300"],
    [-64, "037f"],
    [1n, "0302"],
    [2 ** 31, "038080808010"],
    [2 ** 53 - 1, "03feffffffffffff1f"],
    [1 - 2 ** 53, "03fdffffffffffff1f"],
    [2 ** 53, "044340000000000000"],
    [2n ** 53n, "038080808080808020"],
    [-(2n ** 63n), "03ffffffffffffffffff01"],
    [1.5, "043ff8000000000000"],
    [new Float(1), "043ff0000000000000"],
    [new Float(0), "040000000000000000"],
  ]) {
    assert.equal(hex(value), expected, String(value));
  }
});

test("decoding keeps each number's type", () => {
  const text =
    "[1,1.0,0.5,1e300,9007199254740991,9007199254740992,-9007199254740993,9007199254740992.0]";
  assert.deepEqual(canon.decode(canon.fromText(text)), [
    1,
    new Float(1),
    0.5,
    1e300,
    2 ** 53 - 1,
    2n ** 53n,
    -(2n ** 53n) - 1n,
    2 ** 53,
  ]);
});

test("a Float never quietly becomes something else", () => {
  refuses(() => canon.encode(structuredClone(new Float(1))), { code: "wrong-type" });
  refuses(() => canon.encode(new Float(Number.NaN)), { code: "nan" });
  assert.throws(() => new Float("1"), TypeError);
});

test("bytes", () => {
  assert.equal(hex([Uint8Array.of(1, 2, 3).subarray(1), Buffer.from("a")]), "070205020203050161");
  assert.deepEqual(canon.decode(Uint8Array.fromHex("05020203")), Uint8Array.of(2, 3));
  refuses(() => canon.stringify([Buffer.of(1)], { form: "jcs" }), {
    code: "jcs-bytes",
    path: "$[0]",
  });
  refuses(() => canon.encode(Buffer.of(1), { strictJson: true }), { code: "json-bytes" });
});

test("inherited names are ordinary keys", () => {
  const text = '{"__proto__":{"admin":true},"constructor":1,"toJSON":2,"toString":3}';
  const value = canon.decode(canon.fromText(text));
  assert.deepEqual(value, JSON.parse(text));
  assert.equal(value.admin, undefined);
  assert.equal(canon.stringify(value), text);
});

test("key order", () => {
  const value = { "\uff5e": 1, b: 2, "🐍": 3, aa: 4, 10: 5, 9: 6, "id\0a": 7, id: 8 };
  const start = '{"10":5,"9":6,"aa":4,"b":2,"id":8,"id\\u0000a":7,';
  assert.equal(canon.stringify(value), `${start}"\uff5e":1,"🐍":3}`);
  assert.equal(canon.stringify(value, { form: "jcs" }), `${start}"🐍":3,"\uff5e":1}`);
});

test("a leading U+FEFF is part of a string", () => {
  const value = { "\ufeffkey": `\ufeff${"x".repeat(50)}` };
  assert.deepEqual(canon.decode(canon.encode(value)), value);
});

test("plain data from elsewhere", () => {
  const shared = [1];
  for (const value of [
    runInNewContext("({ a: [1], b: [1] })"),
    Object.assign(Object.create(null), { a: [1], b: [1] }),
    Object.freeze({ a: shared, b: shared }),
    new Proxy({ a: new Proxy([1], {}), b: [1] }, {}),
  ]) {
    assert.equal(canon.stringify(value), '{"a":[1],"b":[1]}');
  }
  assert.equal(hex(runInNewContext("Uint8Array.of(7)")), "050107");
});

const cycle = {};
cycle.self = cycle;
const holed = (length) => Object.assign(Array(length), { 0: 1 });
const labelled = (length) => Object.assign(Array(length).fill(1), { label: 1 });

const REFUSED = {
  "wrong-type": [
    undefined,
    () => 1,
    Symbol("s"),
    new Date(0),
    new Set([1]),
    new Map(),
    /x/,
    new Error("x"),
    new URL("https://example.com"),
    Promise.resolve(),
    Object(1),
    Object("s"),
    new (class Point {})(),
    runInNewContext("new (class Object {})()"),
    new (class List extends Array {})(),
    new (class Tagged extends Uint8Array {})(),
    Object.create({ inherited: 1 }),
    JSON.rawJSON("1"),
    Math,
    new ArrayBuffer(1),
    Int8Array.of(1),
    { [Symbol("key")]: 1 },
    Object.assign([], { [Symbol("key")]: 1 }),
    Object.defineProperty({ shown: 1 }, "hidden", { value: 1 }),
    holed(2),
    holed(2 ** 32 - 1),
    Object.assign(holed(2), { label: 1 }),
    labelled(0),
    labelled(2),
    labelled(100),
    "abc".match(/b/),
  ],
  nan: [Number.NaN],
  infinity: [Infinity, -Infinity],
  "negative-zero": [-0],
  "out-of-range": [2n ** 63n, -(2n ** 63n) - 1n, 2n ** 100_000n],
  text: ["\ud800", `${"x".repeat(100)}\udc00`],
};

for (const [code, values] of Object.entries(REFUSED)) {
  test(`${code} is refused with its path, unless default maps it`, () => {
    for (const odd of values) {
      const value = { z: 1, "a b": [0, { c: odd }] };
      for (const job of [canon.encode, canon.hashValue, canon.stringify]) {
        refuses(() => job(value), { code, path: '$["a b"][1].c', offset: -1 });
      }
      refuses(() => canon.encode(odd), { code, path: "$" });
      refuses(() => canon.encode(value, { default: () => undefined }), { code });
      const seen = [];
      const options = { default: (item) => seen.push(item) };
      assert.equal(canon.stringify(value, options), '{"a b":[0,{"c":1}],"z":1}');
      assert.ok(seen.length === 1 && Object.is(seen[0], odd));
      assert.equal(canon.stringify(value, { without: "$..c" }), '{"a b":[0,{}],"z":1}');
    }
  });
}

test("toJSON is not called", () => {
  refuses(() => canon.encode({ toJSON: () => 1 }), { path: "$.toJSON" });
});

test("cycles and depth", () => {
  refuses(() => canon.encode([cycle]), { code: "too-deep", path: "$[0].self", reason: /cycle/ });
  assert.equal(canon.stringify(cycle, { default: () => "again" }), '{"self":"again"}');
  assert.equal(hex(nested(512)), `${"0701".repeat(511)}0700`);
  assert.deepEqual(canon.decode(canon.encode(nested(512))), nested(512));
  const [a, b] = [1, 2].map((leaf) => `${"[".repeat(512)}${leaf}${"]".repeat(512)}`);
  assert.deepEqual(canon.diffText(a, b), [`~ $${"[0]".repeat(512)} 1 -> 2`]);
  for (const depth of [513, 250_000]) {
    refuses(() => canon.encode(nested(depth)), { code: "too-deep" });
  }
});

test("keys with lone surrogates", () => {
  const value = { a: { "\ud800": 1, "\ud801": 2 } };
  refuses(() => canon.encode(value), { code: "text", path: "$.a" });
  assert.equal(canon.stringify(value, { default: escape }), '{"a":{"%uD800":1,"%uD801":2}}');
  refuses(() => canon.encode(value, { default: (key) => key.toWellFormed() }), {
    code: "duplicate-key",
  });
});

test("default", () => {
  const toArray = (set) => [...set];
  assert.equal(canon.stringify(new Set([new Set([1])]), { default: toArray }), "[[1]]");
  const date = new Date(0);
  assert.equal(canon.stringify([date, date], { default: Number }), "[0,0]");
  refuses(() => canon.encode(date, { default: (same) => same }), { code: "wrong-type" });
  refuses(() => canon.encode(date, { default: (same) => [same] }), { code: "too-deep" });
  refuses(() => canon.encode(date, { default: () => [new Date(0)] }), { code: "too-deep" });

  const own = new Error("mine");
  const fail = () => {
    throw own;
  };
  assert.throws(() => canon.encode({ a: [date] }, { default: fail }), own);
  assert.equal(hex([1]), "07010302");
});

test("default and getters may call the package", () => {
  const inner = (set) => canon.stringify([...set], { default: inner, without: "$[0]" });
  const value = {
    a: "before",
    get b() {
      return canon.fmt(`[${"1,".repeat(50_000)}1]`).length;
    },
  };
  assert.equal(canon.stringify(value), '{"a":"before","b":100003}');
  assert.equal(
    canon.stringify([0, new Set([1, new Set([2, 3])]), 4], { default: inner, without: "$[2]" }),
    JSON.stringify([0, JSON.stringify(["[3]"])]),
  );
});

test("what without names is not read", () => {
  const value = {
    list: [1, undefined, 3, Number.NaN],
    get secret() {
      return assert.fail();
    },
  };
  const without = ["$.secret", "$.list[1]", "$.list[-1]"];
  assert.equal(canon.stringify(value, { without }), '{"list":[1,3]}');
  refuses(() => canon.encode(value, { without: without.slice(0, 2) }), { path: "$.list[3]" });
  refuses(() => canon.encode([0, 1.5], { without: "$[0]", form: "tuf" }), { path: "$[1]" });
});

test("forms take values by their own rules", () => {
  const jcs = { form: "jcs" };
  assert.equal(canon.stringify([-0, 2e19, 2n * 10n ** 19n], jcs), `[0,${2e19},${2e19}]`);
  refuses(() => canon.stringify([2n ** 53n + 1n], jcs), { code: "jcs-inexact-int", path: "$[0]" });
  assert.equal(canon.stringify(2n ** 53n + 1n, { ...jcs, roundInts: true }), "9007199254740992");
  refuses(() => canon.hashValue({ a: 1.5 }, { form: "matrix" }), {
    code: "form-number",
    path: "$.a",
  });
  refuses(() => canon.hashValue(2n ** 53n, { form: "matrix" }), { code: "form-number" });
  assert.equal(canon.stringify(-0, { form: "matrix" }), "0");
  assert.equal(canon.stringify([2n ** 53n, "\n"], { form: "tuf" }), '[9007199254740992,"\n"]');
});
