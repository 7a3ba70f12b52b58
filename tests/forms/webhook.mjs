// node webhook.mjs sign|verify KEY: for each line, that message signed, or whether it is genuine.
import { createPrivateKey, sign, verify } from "node:crypto";
import { readFileSync } from "node:fs";
import canonicalize from "canonicalize";

const [operation, der] = process.argv.slice(2);
const key = createPrivateKey({ key: Buffer.from(der, "hex"), format: "der", type: "pkcs8" });

for (const line of readFileSync(0, "utf8").split("\n")) {
  const { sig, ...message } = JSON.parse(line);
  const signed = Buffer.from(canonicalize(message));
  if (operation === "sign") {
    console.log(JSON.stringify({ sig: sign(null, signed, key).toString("base64"), ...message }));
  } else {
    console.log(verify(null, signed, key, Buffer.from(sig, "base64")));
  }
}
