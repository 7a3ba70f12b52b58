// Builds a JavaScript value from the tokens that the library finds while it checks bytes.
import type { Value } from "./api.ts";
import { Float } from "./float.ts";
import type { Instance } from "./instance.ts";
import { type Address, Kind, Role } from "./wasm.ts";

type Container = Value[] | Record<string, Value>;

const LONGEST_CACHED_STRING = 32;

// Keys repeat, and so do many short values. Finding one again is several times as fast as decoding.
const recentStrings = new Array<string>(2 ** 12).fill("");

function readString(instance: Instance, address: Address, size: number): string {
  if (size > LONGEST_CACHED_STRING) return instance.string({ address, size });
  const { memory } = instance;
  let hash = size;
  for (let i = 0; i < size; ++i) hash = (Math.imul(hash, 31) + (memory[address + i] as number)) | 0;
  const slot = hash & (recentStrings.length - 1);
  const recent = recentStrings[slot] as string;
  if (recent.length === size) {
    let same = 0;
    while (same < size && recent.charCodeAt(same) === memory[address + same]) ++same;
    if (same === size) return recent;
  }
  const text = instance.string({ address, size });
  // Only in ASCII is each character its byte.
  if (text.length === size) recentStrings[slot] = text;
  return text;
}

function readValue(
  instance: Instance,
  kind: number,
  address: Address,
  size: number,
  number: number,
): Value {
  switch (kind) {
    case Kind.string:
      return readString(instance, address, size);
    case Kind.int:
      if (Number.isSafeInteger(number)) return number;
      return new DataView(instance.memory.buffer).getBigInt64(address, true);
    case Kind.float:
      return Number.isSafeInteger(number) ? new Float(number) : number;
    case Kind.bool:
      return number !== 0;
    case Kind.bytes:
      return instance.copy({ address, size });
    case Kind.array:
      return [];
    case Kind.map:
      return {};
    default:
      return null;
  }
}

function addEntry(map: Record<string, Value>, key: string, value: Value): void {
  // Assigning to an inherited name would call the setter of `__proto__`, or fail where
  // Object.prototype is frozen.
  if (key in Object.prototype) {
    Object.defineProperty(map, key, {
      value,
      writable: true,
      enumerable: true,
      configurable: true,
    });
  } else {
    map[key] = value;
  }
}

export function readDocument(instance: Instance, bytes: Uint8Array): Value {
  const root: Value[] = [];
  const outer: Container[] = [];
  let container: Container = root;
  let key = "";

  const input = instance.put(bytes);
  const status = instance.visit(input.size, (role, kind, address, size, number) => {
    if (role === Role.key) {
      key = readString(instance, address, size);
    } else if (role === Role.end) {
      container = outer.pop() as Container;
    } else {
      const value = readValue(instance, kind, address, size, number);
      if (Array.isArray(container)) container.push(value);
      else addEntry(container, key, value);
      if (kind === Kind.array || kind === Kind.map) {
        outer.push(container);
        container = value as Container;
      }
    }
  });
  instance.require(status, input);
  return root[0] as Value;
}
