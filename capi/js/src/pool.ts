// Lends each call an instance of its own, so that a getter or a `default` function may call the
// package again. WebAssembly memory never shrinks, so an instance that has grown large is soon left
// to the garbage collector.
import { CanonError } from "./error.ts";
import { Instance } from "./instance.ts";

const MOST_MEMORY_KEPT = 32 * 2 ** 20;
const MOST_INSTANCES_KEPT = 4;
/** Fresh memory costs about as much as the job, so a run of large calls shares some. */
const LARGE_INSTANCE_MS = 1000;

export class Pool {
  readonly #module: WebAssembly.Module;
  readonly #idle: Instance[] = [];
  // A list that is emptied, since a WeakRef's target stays until the event loop turns.
  #idleLarge = new WeakRef<Instance[]>([]);

  constructor(module: WebAssembly.Module) {
    this.#module = module;
  }

  run<Result>(job: (instance: Instance) => Result): Result {
    const instance = this.#idle.pop() ?? this.#takeLarge() ?? new Instance(this.#module);
    try {
      const result = job(instance);
      this.#keep(instance);
      return result;
    } catch (error) {
      // Any other error may have cut a WebAssembly function short.
      if (error instanceof CanonError) this.#keep(instance);
      throw error;
    }
  }

  #takeLarge(): Instance | undefined {
    const instance = this.#idleLarge.deref()?.pop();
    return instance && performance.now() < (instance.expiry ?? 0) ? instance : undefined;
  }

  #keep(instance: Instance): void {
    if (instance.memory.length > MOST_MEMORY_KEPT) {
      instance.expiry ??= performance.now() + LARGE_INSTANCE_MS;
      const list = this.#idleLarge.deref();
      if (list) list[0] = instance;
      else this.#idleLarge = new WeakRef([instance]);
    } else if (this.#idle.length < MOST_INSTANCES_KEPT) {
      this.#idle.push(instance);
    }
  }
}
