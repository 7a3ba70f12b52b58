import { CanonError } from "./error.ts";
import type { Instance } from "./instance.ts";
import { Status } from "./wasm.ts";

/** Compiles the paths, unless they are those of the last call. It overwrites the input buffer. */
export function usePaths(instance: Instance, paths: readonly string[]): void {
  if (paths.length === 0) return;
  const known = instance.paths;
  if (paths.length === known.length && paths.every((path, i) => path === known[i])) return;

  // One by one, so that a refusal has its place in the path. No good path holds a NUL.
  for (const path of paths) {
    const placed = instance.put(path);
    instance.require(instance.exports.checkPath(placed.size), placed);
  }
  instance.paths = [];
  instance.put(`${paths.join("\0")}\0`);
  if (instance.exports.setPaths(paths.length) !== Status.ok) {
    throw new CanonError("bad-path", "$ is the whole value, which cannot be left out");
  }
  instance.paths = paths;
}
