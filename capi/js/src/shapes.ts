// Records repeat a few lists of keys, so the order of each list is worked out once.

/** An object with more keys is likely a dictionary, whose keys will not come again. */
export const MOST_KEYS_IN_SHAPE = 128;
const MOST_SHAPES_IN_BUCKET = 8;
/** Roughly in bytes. A cache that is full starts afresh. */
const LARGEST_CACHE = 2 ** 20;

export interface Shape {
  /** In the object's order. */
  readonly keys: readonly string[];
  /** The indexes of the keys, in the order of their UTF-16. */
  readonly order: readonly number[];
  isReused: boolean;
  /** For each key in `order`: the size of its encoding, then that encoding, four bytes a word. */
  words: readonly number[] | undefined;
}

const buckets = new Map<string, Shape[]>();
let cacheSize = 0;

function areSame(a: readonly string[], b: readonly string[]): boolean {
  if (a.length !== b.length) return false;
  for (let i = 0; i < a.length; ++i) if (a[i] !== b[i]) return false;
  return true;
}

// For so few keys, an insertion sort is several times as fast as the built-in one.
function sortedIndexes(keys: readonly string[]): number[] {
  const order: number[] = [];
  for (let i = 0; i < keys.length; ++i) {
    const key = keys[i] as string;
    let place = i;
    for (; place > 0 && key < (keys[order[place - 1] as number] as string); --place) {
      order[place] = order[place - 1] as number;
    }
    order[place] = i;
  }
  return order;
}

function addShape(keys: readonly string[], bucketName: string): Shape {
  const shape = { keys, order: sortedIndexes(keys), isReused: false, words: undefined };
  for (const key of keys) cacheSize += 32 + 2 * key.length;
  if (cacheSize > LARGEST_CACHE) {
    buckets.clear();
    cacheSize = 0;
    return shape;
  }
  const bucket = buckets.get(bucketName);
  if (bucket === undefined) buckets.set(bucketName, [shape]);
  else if (bucket.unshift(shape) > MOST_SHAPES_IN_BUCKET) bucket.pop();
  return shape;
}

/** There must be a key. */
export function shapeOf(keys: readonly string[]): Shape {
  // Unlike records often start alike, with an id or a type.
  const bucketName = keys[keys.length >> 1] as string;
  const bucket = buckets.get(bucketName);
  for (let i = 0; bucket !== undefined && i < bucket.length; ++i) {
    const shape = bucket[i] as Shape;
    if (areSame(shape.keys, keys)) {
      shape.isReused = true;
      return shape;
    }
  }
  return addShape(keys, bucketName);
}
