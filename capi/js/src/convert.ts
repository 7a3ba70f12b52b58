// Conversions between text, bytes and values. Each leaves its result in the instance's memory.
import type { Text } from "./api.ts";
import { FORM_FLAGS, type Settings } from "./arguments.ts";
import { writeValue } from "./encode.ts";
import type { Instance } from "./instance.ts";
import { usePaths } from "./paths.ts";
import { Flag, type Span, Status } from "./wasm.ts";

/** A direction is made of Flag.fromBytes and Flag.toBytes. With neither, it is text to text. */
export const TEXT = 0;

/** What a hash is of: the bytes under Canon's own form, and the text under any other. */
export function hashed({ flags }: Settings): number {
  return flags & FORM_FLAGS ? TEXT : Flag.toBytes;
}

function tryConvert(
  instance: Instance,
  input: Span,
  settings: Settings,
  direction: number,
): boolean {
  const flags = settings.flags | direction;
  const hasPaths = settings.paths.length > 0;
  return instance.exports.convert(input.address, input.size, flags, hasPaths) === Status.ok;
}

export function convert(
  instance: Instance,
  input: Text,
  settings: Settings,
  direction: number,
): Span {
  usePaths(instance, settings.paths);
  const placed = instance.put(input);
  if (!tryConvert(instance, placed, settings, direction)) throw instance.refusal(placed);
  return instance.output();
}

export function convertValue(
  instance: Instance,
  value: unknown,
  settings: Settings,
  to: number,
): Span {
  usePaths(instance, settings.paths);
  const bytes = writeValue(instance, value, settings);
  if (to === Flag.toBytes && settings.flags === 0 && settings.paths.length === 0) return bytes;
  if (tryConvert(instance, bytes, settings, Flag.fromBytes | to)) return instance.output();
  // The caller has never seen these bytes, so an offset into them would say nothing.
  throw instance.refusal(bytes).at({ offset: -1 });
}
