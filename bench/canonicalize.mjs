// Times the npm package canonicalize, from text to text, inside one warm process.
// Usage: node canonicalize.mjs MODULE FILE...   Prints a line of JSON for each file.
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";

const ROUNDS = 5;
const [module, ...files] = process.argv.slice(2);
const { default: canonicalize } = await import(pathToFileURL(module));

for (const file of files) {
  const content = readFileSync(file, "utf8");
  const isLines = file.endsWith(".ndjson");
  const texts = isLines ? content.split("\n").filter((line) => line.trim()) : [content];
  let seconds = Infinity;
  let outputs;
  for (let round = 0; round < ROUNDS; ++round) {
    const start = performance.now();
    outputs = texts.map((text) => canonicalize(JSON.parse(text)));
    seconds = Math.min(seconds, (performance.now() - start) / 1000);
  }
  const output = isLines ? outputs.join("\n") + "\n" : outputs[0];
  const sha256 = createHash("sha256").update(output).digest("hex");
  console.log(JSON.stringify({ seconds, sha256 }));
}
