import { InputError } from "../../games/core/errors.ts";

/** The sources of time and chance that a game must not touch. */
const FORBIDDEN: [owner: object, name: string, shown: string][] = [
  [Math, "random", "Math.random()"],
  [Date, "now", "Date.now()"],
  [performance, "now", "performance.now()"],
  [crypto, "getRandomValues", "crypto.getRandomValues()"],
  [crypto, "randomUUID", "crypto.randomUUID()"],
  ...Object.getOwnPropertyNames(Temporal.Now).map((
    name,
  ): [object, string, string] => [Temporal.Now, name, `Temporal.Now.${name}()`]),
  [globalThis, "Date", "new Date()"],
];

/**
 * Reports each use of them until it is disposed. Two runs alone would miss a clock that has not
 * moved, or a chance that seldom comes up.
 */
export function setTraps(report: (call: string) => void): Disposable {
  const stack = new DisposableStack();
  for (const [owner, name, shown] of FORBIDDEN) {
    const original = Reflect.get(owner, name);
    const trap = new Proxy(original, {
      apply: (target, self, args) => (report(shown), Reflect.apply(target, self, args)),
      construct: (target, args) => (args.length || report(shown), Reflect.construct(target, args)),
    });
    Reflect.set(owner, name, trap);
    stack.defer(() => void Reflect.set(owner, name, original));
  }
  // An exit would end the check, or a worker, without a word.
  const { exit } = Deno;
  Reflect.set(Deno, "exit", () => {
    throw new InputError("the game calls Deno.exit()");
  });
  stack.defer(() => void Reflect.set(Deno, "exit", exit));
  return stack;
}
