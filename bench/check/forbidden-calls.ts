import { InputError } from "../../games/core/errors.ts";

/** The sources of time and randomness that a game must not use. */
const FORBIDDEN: [owner: object, name: string, label: string][] = [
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
 * Calls `report` on each use of a forbidden function, until the result is disposed. Comparing two
 * runs is not enough: it would miss a clock that has not advanced, or a rare random event.
 */
export function interceptForbiddenCalls(report: (call: string) => void): Disposable {
  const stack = new DisposableStack();
  for (const [owner, name, label] of FORBIDDEN) {
    const original = Reflect.get(owner, name);
    const proxy = new Proxy(original, {
      apply: (target, self, args) => (report(label), Reflect.apply(target, self, args)),
      construct: (target, args) => (args.length || report(label), Reflect.construct(target, args)),
    });
    Reflect.set(owner, name, proxy);
    stack.defer(() => void Reflect.set(owner, name, original));
  }
  // An exit would silently end the check or its worker.
  const { exit } = Deno;
  Reflect.set(Deno, "exit", () => {
    throw new InputError("the game calls Deno.exit()");
  });
  stack.defer(() => void Reflect.set(Deno, "exit", exit));
  return stack;
}
