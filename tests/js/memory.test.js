import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { canon, root, run } from "./support.js";

/** Runs a function of the module in a new process, and gives its result. */
function inProcess(job, ...flags) {
  const program = `
    import { load } from "./index.js";
    const job = ${job};
    console.log(JSON.stringify(await job(await load())));`;
  const args = ["--expose-gc", ...flags, "--input-type=module", "--eval", program];
  return JSON.parse(run(join(root, "build/js/package"), process.execPath, ...args));
}

test("running out of memory throws, and later calls work", () => {
  const job = (canon) => {
    const deep = `${"[".repeat(500)}${"0,".repeat(1e5)}0${"]".repeat(500)}`;
    const long = "x".repeat(20e6);
    return [
      () => canon.fmt(deep, { pretty: true }),
      () => canon.hashText(`"${long}"`),
      () => canon.hashLines(`"${long}"`),
      () => canon.hashValue([long, long]),
      () => canon.hashValue([1n, long, long]),
      () => canon.hash(new Uint8Array(40e6)),
      () => canon.diffText(`[${"0,".repeat(1e6)}0]`, "[]"),
    ].map((call) => {
      try {
        call();
        return "no error";
      } catch (error) {
        return `${error} ${canon.fmt('{"b":1,"a":2}')} ${canon.stringify([1n])}`;
      }
    });
  };
  assert.deepEqual(
    inProcess(job, "--wasm-max-mem-pages=512"),
    Array(7).fill('RangeError: out of memory {"a":2,"b":1} [1]'),
  );
});

test("an input past the limit is refused", () => {
  const tooLarge = { name: "RangeError", message: /512 MiB/ };
  assert.throws(() => canon.hashText(new Uint8Array(2 ** 29 + 1)), tooLarge);
  assert.equal(canon.fmt("[ 1 ]"), "[1]");
});

test("a large call's memory is given back by a program that idles", () => {
  const job = async (canon) => {
    const text = Buffer.alloc(60e6, "x")
      .fill('"', 0, 1)
      .fill('"', 60e6 - 1);
    const before = process.memoryUsage.rss();
    canon.hashText(text);
    const during = process.memoryUsage.rss() - before;
    for (let i = 0; i < 100 && process.memoryUsage.rss() - before > 30e6; ++i) {
      await new Promise((resume) => setTimeout(resume, 20));
      gc();
    }
    return [during, process.memoryUsage.rss() - before, text.length];
  };
  const [during, after] = inProcess(job);
  assert.ok(during > 100e6 && after < 30e6, `${during}, then ${after}`);
});

test("and by one that goes on calling, and never yields", () => {
  const job = (canon) => {
    const text = Buffer.alloc(60e6, "x")
      .fill('"', 0, 1)
      .fill('"', 60e6 - 1);
    const before = process.memoryUsage.rss();
    canon.hashText(text);
    const end = Date.now() + 20_000;
    while (Date.now() < end && process.memoryUsage.rss() - before > 30e6) {
      canon.hashText("1");
      gc();
    }
    return [process.memoryUsage.rss() - before, text.length];
  };
  const [after] = inProcess(job);
  assert.ok(after < 30e6, `${after}`);
});
