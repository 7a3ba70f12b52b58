// The tarball, as a user installs it.
import assert from "node:assert/strict";
import { hash } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { build } from "vite";
import { newProject, readJson, root, run } from "./support.js";

const HASH = hash("sha256", Uint8Array.fromHex("08020161030401620302"));
const PRINT = `load().then((canon) => console.log(canon.hashText('{"b":1,"a":2}')));`;

const TYPED = `
  import { type Canon, CanonError, Float, load, type Value } from "bxm-canon";
  export async function main(): Promise<string> {
    const canon: Canon = await load();
    const value: Value = canon.decode(canon.encode([new Float(1)], { default: String }));
    await crypto.subtle.digest("SHA-256", canon.fromText("1"));
    // @ts-expect-error
    canon.hashValue(value, { form: "json" });
    // @ts-expect-error
    canon.hash("text");
    return new CanonError("nan", "").path + canon.hashLines("1", { without: ["$.a"] })[0];
  }`;

const project = newProject({
  "imports.mjs": `import { load } from "bxm-canon"; ${PRINT}`,
  "requires.cjs": `const { load } = require("bxm-canon"); ${PRINT}`,
  "typed.mts": TYPED,
  "typed.cts": TYPED,
});
const node = (...args) => run(project, process.execPath, ...args);

test("it installs nothing else, runs nothing, and has its licences", () => {
  const modules = join(project, "node_modules");
  assert.deepEqual(readdirSync(modules).sort(), [".package-lock.json", "bxm-canon"]);
  assert.equal(readJson(modules, "bxm-canon/package.json").scripts, undefined);
  assert.match(readFileSync(join(modules, "bxm-canon/LICENSE"), "utf8"), /Apache License/);
  assert.match(readFileSync(join(modules, "bxm-canon/NOTICE"), "utf8"), /xxHash.*noble-hashes/s);
});

test("import", () => assert.equal(node("imports.mjs"), `${HASH}\n`));

test("require", () => assert.equal(node("requires.cjs"), `${HASH}\n`));

test("a bundle needs no other file", async () => {
  const lib = { entry: "imports.mjs", formats: ["cjs"], fileName: "bundle" };
  const [{ output }] = await build({
    root: project,
    logLevel: "warn",
    build: { lib, write: false },
  });
  assert.equal(output.length, 1);
  const elsewhere = newProject({ "bundle.cjs": output[0].code });
  const permissions = ["--permission", "--allow-fs-read=bundle.cjs"];
  assert.equal(run(elsewhere, process.execPath, ...permissions, "bundle.cjs"), `${HASH}\n`);
});

test("TypeScript", () => {
  const tsc = join(root, "capi/js/node_modules/.bin/tsc");
  for (const module of ["nodenext", "preserve"]) {
    const args = ["--strict", "--noEmit", "--module", module, "typed.mts", "typed.cts"];
    assert.equal(run(project, tsc, ...args), "");
  }
});

for (const page of ["docs/javascript.md", "capi/js/README.md"]) {
  test(`the examples in ${page}`, () => {
    const text = readFileSync(join(root, page), "utf8");
    const [code, output] = ["js", "output"].map((language) =>
      [...text.matchAll(new RegExp(`^\`\`\`${language}\n(.*?)^\`\`\`$`, "gms"))]
        .map((block) => block[1])
        .join(""),
    );
    assert.ok(output);
    assert.equal(node("--input-type=module", "--eval", code), output);
  });
}
