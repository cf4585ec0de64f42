// With the work limit lifted, one step can take minutes, and no signal's listener runs meanwhile.

import process from "node:process";
import { workLimit, WorkLimitError } from "../games/work-limit.ts";

/** How long work may hold up the keyboard before Ctrl-C becomes a signal again. */
const PATIENCE_MS = 500;

/** Lets the given signals break off work that is past the limit. `stop` gets the exit code. */
export function stopLongSteps(codes: [string, number][], stop: (code: number) => void): void {
  const seen = new Int32Array(new SharedArrayBuffer(4));
  new Worker(import.meta.resolve("./signal-watch.ts"), { type: "module" })
    .postMessage({ codes, seen });
  workLimit.pulse = () => {
    freeCtrlC();
    const code = Atomics.load(seen, 0);
    if (code === 0) return;
    stop(code);
    // The error ends the work as bad input would, but the exit code is the signal's.
    addEventListener("unload", () => Deno.exitCode = code);
    throw new WorkLimitError("a signal broke it off");
  };
}

let busy: { since: number; freed: boolean } | undefined;

/** On a game's screen Ctrl-C is a key, which a busy thread cannot read. */
function freeCtrlC(): void {
  if (!busy) {
    busy = { since: performance.now(), freed: false };
    setTimeout(() => {
      if (busy?.freed && process.stdin.isRaw) Deno.stdin.setRaw(true);
      busy = undefined;
    });
  }
  if (busy.freed || !process.stdin.isRaw || Deno.build.os === "windows") return;
  if (performance.now() - busy.since < PATIENCE_MS) return;
  Deno.stdin.setRaw(true, { cbreak: true });
  busy.freed = true;
}
