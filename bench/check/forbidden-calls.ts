import { InputError } from "../../games/core/errors.ts";
import { type CallSite, callSiteOf, placeOf } from "./call-site.ts";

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

export interface ForbiddenCall {
  label: string;
  /** Absent if the stack does not lead back to the game. */
  site?: CallSite;
}

/**
 * The list of the interception that is in force. A module may keep a function that it saw as it
 * loaded, and that function's calls must reach the list of a later interception.
 */
let current: ForbiddenCall[] | undefined;
/** Only the first calls are reported, and finding a call's place is slow. */
const MAX_CALLS = 20;

/** Words a call with its place, as in `Math.random() (dice.ts:12:5)`. */
export function describeCall({ label, site }: ForbiddenCall): string {
  if (!site) return label;
  return `${label} (${placeOf(site)})${
    site.inPackage ? "; see Libraries in docs/authors/checking.md" : ""
  }`;
}

/**
 * Adds the uses of forbidden functions to `calls`, until the result is disposed. Comparing two runs
 * is not enough: it would miss a clock that has not advanced, or a rare random event.
 */
export function interceptForbiddenCalls(calls: ForbiddenCall[] = []): Disposable {
  const stack = new DisposableStack();
  current = calls;
  stack.defer(() => current = undefined);
  for (const [owner, name, label] of FORBIDDEN) {
    const original = Reflect.get(owner, name);
    const report = (trap: (...args: never[]) => unknown): void => {
      if (current && current.length < MAX_CALLS) current.push({ label, site: callSiteOf(trap) });
    };
    const proxy = new Proxy(original, {
      apply: function apply(target, self, args): unknown {
        report(apply);
        return Reflect.apply(target, self, args);
      },
      construct: function construct(target, args, subclass): object {
        if (!args.length) report(construct);
        return Reflect.construct(target, args, subclass);
      },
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
