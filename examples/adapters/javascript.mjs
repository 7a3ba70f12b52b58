// JavaScript libraries as adapters for the conformance kit:
//   bxm-canon conform --batch --form jcs -- node javascript.mjs canonicalize
import { createInterface } from "node:readline";

// The form that each writes, and the export that writes it.
const libraries = {
  "@truestamp/canonify": ["jcs", "canonify"],
  "@tufjs/canonical-json": ["tuf", "canonicalize"],
  "another-json": ["matrix", "stringify"],
  "canonical-json": ["jcs", "default"],
  canonicalize: ["jcs", "default"],
  "json-canon": ["jcs", "default"],
  "json-canonicalize": ["jcs", "canonicalize"],
};

const name = process.argv[2];
const [form, exported] = libraries[name];
const write = (await import(name))[exported];
const utf8 = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true });

/** @type {(operation: string, input: Buffer) => [status: number, output: string]} */
function answer(operation, input) {
  if (operation !== form) return [3, ""];
  try {
    return [0, String(write(JSON.parse(utf8.decode(input))))];
  } catch (error) {
    return [1, String(error)];
  }
}

for await (const line of createInterface({ input: process.stdin })) {
  const [id, operation, hex] = line.split(" ");
  const [status, output] = answer(operation, Buffer.from(hex, "hex"));
  console.log(`${id} ${status} ${Buffer.from(output).toString("hex")}`);
}
