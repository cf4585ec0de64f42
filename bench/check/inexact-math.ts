// Notices a game's calls of the Math functions whose results differ between JavaScript engines.

import { callSiteOf, placeOf } from "./call-site.ts";

/** The functions that ECMAScript calls "implementation-approximated". `Math.sqrt` is exact. */
const INEXACT = [
  ...["sin", "cos", "tan"].flatMap((name) => [name, `${name}h`, `a${name}`, `a${name}h`]),
  ...["atan2", "cbrt", "exp", "expm1", "hypot", "log", "log10", "log1p", "log2", "pow"],
];

/**
 * Reading a stack takes far longer than a sine. So it is read for the first calls of a function,
 * and then at an interval, which is prime so that it does not keep step with a loop.
 */
const FIRST_CALLS = 500, INTERVAL = 1009;

/** Wraps those functions until it is disposed. Create it before the game's module loads. */
export class InexactMathWatcher implements Disposable {
  /** While this is set, calls are not the game's. A bot may use any function. */
  paused = false;
  readonly #warnings = new Set<string>();
  readonly #restore = new DisposableStack();

  constructor() {
    for (const name of INEXACT) {
      const original = Reflect.get(Math, name);
      let calls = 0;
      const wrapper = (...args: number[]): number => {
        if (!this.paused && (++calls <= FIRST_CALLS || calls % INTERVAL === 0)) {
          const site = callSiteOf(wrapper);
          if (site?.stack.length) {
            this.#warnings.add(
              `the game calls Math.${name}() (${placeOf(site)}), whose result differs between ` +
                "browsers; see Arithmetic in docs/authors/checking.md",
            );
          }
        }
        return original(...args);
      };
      Reflect.set(Math, name, wrapper);
      this.#restore.defer(() => void Reflect.set(Math, name, original));
    }
  }

  /** One for each function and place. */
  get warnings(): string[] {
    return [...this.#warnings];
  }

  [Symbol.dispose](): void {
    this.#restore.dispose();
  }
}
