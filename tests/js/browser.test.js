// The tarball in headless Chromium: bundled by Vite, and as it is.
import assert from "node:assert/strict";
import { copyFileSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { chromium } from "playwright-core";
import { build, preview } from "vite";
import { newProject, readJson, root, run } from "./support.js";
import { VECTOR_FILES } from "./vectors.js";

const project = newProject({
  "index.html": '<!doctype html><script type="module" src="main.js"></script>',
  "vectors.js": readFileSync(join(import.meta.dirname, "vectors.js")),
  "main.js": `
    import { load } from "bxm-canon";
    import { runVectors } from "./vectors.js";
    globalThis.run = async (file, json) => runVectors(await load(), file, JSON.parse(json));`,
});
await build({ root: project, logLevel: "error" });
copyFileSync(join(project, "node_modules/bxm-canon/index.js"), join(project, "dist/unbundled.js"));

const headers = { "Content-Security-Policy": "script-src 'self' 'wasm-unsafe-eval'" };
const server = await preview({ root: project, preview: { host: "127.0.0.1", port: 0, headers } });
after(() => server.close());

const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM ?? run(root, "sh", "-c", "command -v chromium").trim(),
});
after(() => browser.close());
const page = await browser.newPage();
await page.goto(server.resolvedUrls.local[0]);

for (const file of VECTOR_FILES) {
  test(`vectors/${file}.json`, async () => {
    const vectors = readJson(root, `vectors/${file}.json`);
    const args = [file, JSON.stringify(vectors)];
    const result = await page.evaluate((args) => globalThis.run(...args), args);
    assert.deepEqual(result, { count: vectors.length, failures: [] });
  });
}

test("with no bundler, a large value has the hash that the browser's SHA-256 gives", async () => {
  const hashes = await page.evaluate(async () => {
    const canon = await (await import("/unbundled.js")).load();
    const value = Array.from({ length: 20_000 }, (_, id) => ({ id, note: "é🐍x".repeat(id % 50) }));
    const digest = await crypto.subtle.digest("SHA-256", canon.fromText(JSON.stringify(value)));
    return [new Uint8Array(digest).toHex(), canon.hashValue(value)];
  });
  assert.equal(hashes[1], hashes[0]);
});
