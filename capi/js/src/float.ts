/**
 * A number that encodes as a float even if it is whole: `new Float(1)` is Canon's `1.0`, where `1`
 * is the int. Arithmetic and `JSON.stringify` see the number inside.
 */
// It is a Number so that `structuredClone` makes something that is refused, and not a plain object.
export class Float extends Number {
  /** Only so that TypeScript tells a Float from other Numbers. */
  declare private readonly isFloat: true;

  constructor(value: number) {
    if (typeof value !== "number") throw new TypeError("a Float holds a number");
    super(value);
    Object.freeze(this);
  }
}
