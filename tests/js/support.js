import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { after } from "node:test";
import { CanonError, load } from "../../build/js/package/index.js";

export * from "../../build/js/package/index.js";

export const canon = await load();
export const root = resolve(import.meta.dirname, "../..");
export const data = resolve(root, process.env.CANON_DATA ?? "../shared/data");

/** Options for a test that reads the public files, which CI must have. */
export const needsData = {
  skip: !existsSync(data) && process.env.CI !== "true" && `${data} is absent`,
};

export const readJson = (...path) => JSON.parse(readFileSync(join(...path), "utf8"));

export function refuses(call, expected) {
  assert.throws(call, CanonError);
  assert.throws(call, expected);
}

export function run(folder, program, ...args) {
  return execFileSync(program, args, { cwd: folder, encoding: "utf8" });
}

/** A project outside the checkout that has installed the tarball, and has these files. */
export function newProject(files = {}) {
  const folder = mkdtempSync(join(tmpdir(), "canon-js-"));
  after(() => rmSync(folder, { recursive: true }));
  for (const [name, content] of Object.entries({ "package.json": "{}", ...files })) {
    writeFileSync(join(folder, name), content);
  }
  run(folder, "npm", "install", "--offline", "--no-audit", join(root, "build/js/bxm-canon.tgz"));
  return folder;
}

/** Gives a function of `n` that draws a whole number below it, the same ones for a seed. */
export function seeded(seed) {
  let state = seed;
  return (n) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((state / 2 ** 32) * n);
  };
}
