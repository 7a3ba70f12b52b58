// Usage: node assemble.ts WASM FOLDER
// Fills FOLDER with the package: one JavaScript file that holds the module, its types, and the rest.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { copyFileSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { build } from "esbuild";

const [wasm, folder] = process.argv.slice(2).map((path) => resolve(path));
assert.ok(wasm && folder, "usage: node assemble.ts WASM FOLDER");
process.chdir(import.meta.dirname);
rmSync(folder, { recursive: true, force: true });

await build({
  absWorkingDir: import.meta.dirname,
  entryPoints: ["src/index.ts"],
  outdir: folder,
  bundle: true,
  format: "esm",
  target: "esnext",
  alias: { "#wasm": wasm },
  loader: { ".wasm": "binary" },
  legalComments: "none",
});
execFileSync("node_modules/.bin/tsc", ["--outDir", folder], { stdio: "inherit" });

const manifest = JSON.parse(readFileSync("package.json", "utf8"));
// This folder cannot be published by mistake, and the package needs nothing else installed.
delete manifest.private;
delete manifest.devDependencies;
const { load } = await import(pathToFileURL(join(folder, "index.js")).href);
manifest.version = (await load()).version;
writeFileSync(join(folder, "package.json"), `${JSON.stringify(manifest, null, 2)}\n`);

copyFileSync("README.md", join(folder, "README.md"));
copyFileSync("../../docs/javascript.md", join(folder, "MANUAL.md"));
copyFileSync("../../LICENSE", join(folder, "LICENSE"));
const notices = ["../../NOTICE", "NOTICE"].map((file) => readFileSync(file, "utf8"));
writeFileSync(join(folder, "NOTICE"), notices.join("\n"));
