// Runs the project's vectors, in Node.js or in a browser.

export const VECTOR_FILES = ["valid", "invalid", "invalid-text", "jcs", "matrix", "tuf"];

/** The result, or the refusal. */
function attempt(call) {
  try {
    return call();
  } catch (error) {
    if (error.name !== "CanonError") throw error;
    return { code: error.code, offset: error.offset };
  }
}

const inputOf = ({ text, text_hex }) => text ?? Uint8Array.fromHex(text_hex);

// Each of these gives pairs of what came out and what should have.

function* valid(canon, { text, hex, hash, normal }) {
  const bytes = Uint8Array.fromHex(hex);
  const value = canon.decode(bytes);
  yield [canon.fromText(text).toHex(), hex];
  yield [canon.encode(value).toHex(), hex];
  yield [canon.fmt(text), normal];
  yield [canon.toText(bytes), normal];
  yield [canon.stringify(value), normal];
  yield [canon.isCanonical(bytes), true];
  yield [canon.hash(bytes), hash];
  yield [canon.hashText(text), hash];
  yield [canon.hashValue(value), hash];
  yield [canon.hashLines(`${normal}\n${normal}\n${normal}`), [hash, hash, hash]];
}

function* invalid(canon, { hex, error, offset }) {
  const bytes = Uint8Array.fromHex(hex);
  yield [canon.isCanonical(bytes), false];
  for (const job of [canon.check, canon.hash, canon.toText, canon.decode]) {
    yield [attempt(() => job(bytes)), { code: error, offset }];
  }
}

function* invalidText(canon, vector) {
  for (const job of [canon.fromText, canon.fmt, canon.hashText]) {
    const { code, offset } = attempt(() => job(inputOf(vector)));
    yield [code, "text"];
    if ("offset" in vector) yield [offset, vector.offset];
  }
}

function* inForm(canon, vector) {
  const result = attempt(() => canon.fmt(inputOf(vector), { form: vector.form }));
  if (typeof result === "string") yield [result, vector.output];
  else yield ["refused", vector.may_refuse ? "refused" : (vector.output ?? "refused")];
}

/** Gives the number of vectors, and what went wrong. */
export function runVectors(canon, file, vectors) {
  const check = { valid, invalid, "invalid-text": invalidText }[file] ?? inForm;
  const failures = [];
  for (const vector of vectors) {
    for (const pair of check(canon, vector)) {
      const [actual, expected] = pair.map((side) => JSON.stringify(side));
      if (actual !== expected) failures.push(`${vector.id}: ${actual}, not ${expected}`);
    }
  }
  return { count: vectors.length, failures };
}
