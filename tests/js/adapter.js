// The package as an adapter for `bxm-canon conform --batch`. With the argument `values`, all that
// Canon holds goes through a JavaScript value on its way.
import { createInterface } from "node:readline";
import { CanonError, load } from "../../build/js/package/index.js";

const canon = await load();
const inForm = (form) => (text) => canon.fmt(text, { form });

const direct = {
  hash: (bytes) => `${canon.hash(bytes)}\n`,
  encode: canon.fromText,
  decode: (bytes) => `${canon.toText(bytes)}\n`,
  jcs: canon.jcs,
  matrix: inForm("matrix"),
  tuf: inForm("tuf"),
};
const throughValues = {
  hash: (bytes) => `${canon.hashValue(canon.decode(bytes))}\n`,
  encode: (text) => canon.encode(canon.decode(canon.fromText(text))),
  decode: (bytes) => `${canon.stringify(canon.decode(bytes))}\n`,
};
const operations = process.argv[2] === "values" ? throughValues : direct;

function answer(operation, input) {
  if (!operation) return [3, ""];
  try {
    return [0, operation(input)];
  } catch (error) {
    if (!(error instanceof CanonError)) throw error;
    return [1, error.message];
  }
}

for await (const line of createInterface({ input: process.stdin })) {
  const [id, name, hex] = line.split(" ");
  const [status, output] = answer(operations[name], Uint8Array.fromHex(hex));
  console.log(`${id} ${status} ${Buffer.from(output).toString("hex")}`);
}
