// Times the package beside canonicalize and safe-stable-stringify with node:crypto.
// Usage: node bench/js/main.ts [--job NAME]... [--rounds N] [--verbose] FILE...
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { hash } from "node:crypto";
import { readFileSync, statSync } from "node:fs";
import { parseArgs } from "node:util";
import canonicalize from "canonicalize";
import stableStringify from "safe-stable-stringify";
import { load } from "../../build/js/package/index.js";
import { type Input, inputsOf } from "./inputs.ts";

type Run = () => unknown;
interface Contest {
  ours: Run;
  baselines: Run[];
}

const ROUND_MS = 20;

const canon = await load();
const writers = [canonicalize, stableStringify] as ((value: unknown) => string)[];
const sha256 = (text: string): string => hash("sha256", text, "hex");

function each<Item>(items: Item[], work: (item: Item) => unknown): Run {
  return () => items.map((item) => work(item));
}

const jobs: Record<string, (input: Input) => Contest | undefined> = {
  hashText: ({ texts }) => ({
    ours: each(texts, canon.hashText),
    baselines: writers.map((write) => each(texts, (text) => sha256(write(JSON.parse(text))))),
  }),
  hashValue({ texts }) {
    const values = texts.map((text) => JSON.parse(text));
    return {
      ours: each(values, canon.hashValue),
      baselines: writers.map((write) => each(values, (value) => sha256(write(value)))),
    };
  },
  hashLines({ kind, texts }) {
    if (kind !== "records") return undefined;
    const lines = String(Buffer.from(texts.join("\n")));
    return {
      ours: () => canon.hashLines(lines),
      baselines: writers.map(
        (write) => () => lines.split("\n").map((line) => sha256(write(JSON.parse(line)))),
      ),
    };
  },
  jcs({ texts }) {
    const options = { roundInts: true };
    for (const text of texts)
      assert.ok(canon.jcs(text, options) === canonicalize(JSON.parse(text)));
    // A string that is made of pieces is not finished until it is read.
    return {
      ours: each(texts, (text) => Buffer.byteLength(canon.jcs(text, options))),
      baselines: writers.map((write) =>
        each(texts, (text) => Buffer.byteLength(write(JSON.parse(text)))),
      ),
    };
  },
  decode({ texts }) {
    const documents = texts.map((text) => canon.fromText(text));
    return { ours: each(documents, canon.decode), baselines: [each(texts, JSON.parse)] };
  },
};

/** The mean of one round. */
function milliseconds(run: Run): number {
  const start = performance.now();
  for (let count = 1; ; ++count) {
    run();
    const elapsed = performance.now() - start;
    if (elapsed >= ROUND_MS) return elapsed / count;
  }
}

/** Each run's best round. They take turns, so that a slow spell of the machine hits all. */
function bestTimes(runs: Run[], rounds: number): number[] {
  let best = runs.map(() => Infinity);
  for (let round = 0; round < rounds; ++round) {
    best = runs.map((run, i) => Math.min(best[i] as number, milliseconds(run)));
  }
  return best;
}

/** The cells of a summary: the geometric mean of the ratios, and the worst. */
function summarize(ratios: Map<string, number>): string {
  const [worst] = [...ratios].sort(([, a], [, b]) => a - b);
  if (!worst) return "|";
  const mean = ratios.values().reduce((product, ratio) => product * ratio) ** (1 / ratios.size);
  return `${mean.toFixed(2)}x | ${worst[1].toFixed(2)}x, ${worst[0]}`;
}

function reportJob(name: string, inputs: Input[], rounds: number, isVerbose: boolean): void {
  const job = jobs[name];
  assert.ok(job, `the jobs are ${Object.keys(jobs).join(", ")}`);
  const ratios = { documents: new Map<string, number>(), records: new Map<string, number>() };
  for (const input of inputs) {
    const contest = job(input);
    if (!contest) continue;
    const [ours = NaN, ...others] = bestTimes([contest.ours, ...contest.baselines], rounds);
    const baseline = Math.min(...others);
    ratios[input.kind].set(input.name, baseline / ours);
    if (!isVerbose) continue;
    const [fast, slow] = [ours, baseline].map((time) => Math.round(input.size / time / 1e3));
    const each = `${input.kind} of ${Math.round(input.size / input.texts.length)} bytes`;
    console.error(
      `${input.name}, ${each}: ${fast} and ${slow} MB/s, ${(baseline / ours).toFixed(2)}x`,
    );
  }
  console.log(`| \`${name}\` | ${summarize(ratios.documents)} | ${summarize(ratios.records)} |`);
}

function reportMethod(inputs: Input[], rounds: number): void {
  const lock = JSON.parse(readFileSync(new URL("package-lock.json", import.meta.url), "utf8"));
  const named = (name: string): string =>
    `${name} ${lock.packages[`node_modules/${name}`].version}`;
  const sizes = inputs
    .filter(({ kind }) => kind === "records")
    .map(({ size, texts }) => Math.round(size / texts.length));
  console.log(`
Node.js ${process.versions.node}, best of ${rounds} rounds. The baseline is the faster of ${named("canonicalize")} and
${named("safe-stable-stringify")}, with \`JSON.parse\` and \`node:crypto\` as needed; for \`decode\` it is \`JSON.parse\`.
Records come from the same files, ${Math.min(...sizes)} to ${Math.max(...sizes)} bytes on average, and take a call each but in \`hashLines\`.`);
}

function reportPackage(): void {
  const build = new URL("../../build/js/", import.meta.url);
  const size = (file: string): string =>
    `${Math.round(statSync(new URL(file, build)).size / 1e3)} kB`;
  const program = `
    const start = performance.now();
    const { load } = await import("${new URL("package/index.js", build)}");
    (await load()).hashText("{}");
    console.log((performance.now() - start).toFixed());`;
  const times = Array.from({ length: 11 }, () =>
    Number(execFileSync(process.execPath, ["--input-type=module", "--eval", program])),
  ).sort((a, b) => a - b);
  console.log(
    `The tarball has ${size("bxm-canon.tgz")} and its code ${size("package/index.js")}.`,
    `Import, \`load\` and a first hash take ${times[5]} ms, the median of 11 processes.`,
  );
}

const { values: options, positionals: files } = parseArgs({
  options: {
    job: { type: "string", multiple: true, default: Object.keys(jobs) },
    rounds: { type: "string", default: "4" },
    verbose: { type: "boolean", default: false },
  },
  allowPositionals: true,
});
const inputs = files.flatMap(inputsOf);
const rounds = Number(options.rounds);
console.log("| Function | Whole files | Worst | Records | Worst |\n|---|--:|---|--:|---|");
for (const name of options.job) reportJob(name, inputs, rounds, options.verbose);
reportMethod(inputs, rounds);
reportPackage();
