import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { join, resolve } from "node:path";
import { test } from "node:test";
import { root } from "./support.js";

const command = resolve(root, process.env.CANON_BUILD ?? "build/local", "bin/bxm-canon");
const adapter = [process.execPath, join(import.meta.dirname, "adapter.js")];

function conform(route, ...options) {
  const args = ["conform", "--batch", ...options, "--", ...adapter, route];
  const { error, status, stdout, stderr } = spawnSync(command, args, {
    cwd: join(root, "build/js"),
    encoding: "utf8",
  });
  assert.ifError(error);
  assert.equal(status, 0, stdout + stderr);
}

for (const [form, level, route] of [
  ["canon", "exact", "direct"],
  ["canon", "exact", "values"],
  ["jcs", "strict", "direct"],
  ["matrix", "refusal", "direct"],
  ["tuf", "refusal", "direct"],
]) {
  test(`earns ${level} for ${form}, ${route}`, () => {
    conform(route, "--form", form, "--claim", level);
  });
}

for (const route of ["direct", "values"]) {
  test(`agrees with the native library on random input, ${route}`, () => {
    conform(route, "--fuzz", "2000", "--seed", "1");
  });
}
