// Which objects are arrays, maps and bytes. Anything that holds more than its encoding would is
// none of them, so that it cannot share a hash with an object that holds less.

const { getOwnPropertyNames, getOwnPropertySymbols, getPrototypeOf } = Object;

type BuiltIn = ObjectConstructor | ArrayConstructor | Uint8ArrayConstructor;

// Each realm (a frame, a `vm` context, a Jest test) has its own copy of the built-in classes.
const builtInNames = new WeakMap<object, string>();

function builtInName(prototype: object): string {
  let name = builtInNames.get(prototype);
  if (name === undefined) {
    const owner: unknown = Object.getOwnPropertyDescriptor(prototype, "constructor")?.value;
    const source =
      typeof owner === "function" && owner.prototype === prototype
        ? Function.prototype.toString.call(owner)
        : "";
    name = /^function (\w+)\(\) \{\s*\[native code\]\s*\}$/.exec(source)?.[1] ?? "";
    builtInNames.set(prototype, name);
  }
  return name;
}

function isBuiltInPrototype(builtIn: BuiltIn, prototype: object | null): boolean {
  return (
    prototype === builtIn.prototype || (!!prototype && builtInName(prototype) === builtIn.name)
  );
}

function hasOnlyItems(array: readonly unknown[]): boolean {
  const { length } = array;
  // Listing the keys of a long array would make a string of each index.
  if (length > 16 && Object.values(array).length === length && !array.includes(undefined)) {
    return true;
  }
  // Indexes come first, in order.
  const keys = Object.keys(array);
  return keys.length === length && (length === 0 || keys[length - 1] === `${length - 1}`);
}

export function isPlainArray(array: readonly unknown[]): boolean {
  return (
    (array.constructor === Array || isBuiltInPrototype(Array, getPrototypeOf(array))) &&
    hasOnlyItems(array) &&
    getOwnPropertySymbols(array).length === 0
  );
}

function hasPlainPrototype(object: object): boolean {
  const prototype = getPrototypeOf(object);
  return prototype === null ? !JSON.isRawJSON(object) : isBuiltInPrototype(Object, prototype);
}

/** All the own names of an object with no class and no symbol keys; undefined for any other. */
export function plainNames(object: object): string[] | undefined {
  const isPlain = hasPlainPrototype(object) && getOwnPropertySymbols(object).length === 0;
  return isPlain ? getOwnPropertyNames(object) : undefined;
}

/** The same, if all are enumerable. */
export function plainKeys(object: object): string[] | undefined {
  const names = plainNames(object);
  return names && names.length === Object.keys(object).length ? names : undefined;
}

/** A Uint8Array or a subclass, such as Node's Buffer, of any realm. */
export function isUint8Array(value: unknown): value is Uint8Array {
  // The built-in getter reads the real type, which an object's own tag cannot change.
  return Reflect.get(Uint8Array.prototype, Symbol.toStringTag, value) === "Uint8Array";
}

export function isPlainBytes(value: object): value is Uint8Array {
  if (!isUint8Array(value)) return false;
  const prototype = getPrototypeOf(value);
  return (
    isBuiltInPrototype(Uint8Array, prototype) || prototype?.constructor?.isBuffer?.(value) === true
  );
}

/** What a value is, for a message that says why it has no encoding. */
export function describe(value: unknown): string {
  if (value === undefined || value === null) return String(value);
  if (typeof value !== "object") return `a ${typeof value}`;
  const prototype = getPrototypeOf(value);
  if (Array.isArray(value) && isBuiltInPrototype(Array, prototype)) {
    return isPlainArray(value) ? "an array" : "an array with holes or extra properties";
  }
  if (hasPlainPrototype(value)) {
    return plainKeys(value) ? "an object" : "an object with symbol or non-enumerable keys";
  }
  if (prototype === null) return "a JSON.rawJSON object";
  const name: unknown = Object.hasOwn(prototype, "constructor") && prototype.constructor?.name;
  return typeof name === "string" && /^[\w$]{1,80}$/.test(name)
    ? `an instance of ${name}`
    : "an object with a prototype of its own";
}
