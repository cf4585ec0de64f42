import { workLimit } from "../games/work-limit.ts";
import { stopLongSteps } from "./long-step.ts";

const controller = new AbortController();

/** Tells long work to save and stop. Its reason is an exit code, or an error to report. */
export const interrupted: AbortSignal = controller.signal;

export function interrupt(reason: number | Error): void {
  controller.abort(reason);
}

const EXIT_CODES = { SIGHUP: 129, SIGINT: 130, SIGTERM: 143 } as const;
let catching = false;

/** From now on, signals and stray errors raise `interrupted` instead of ending the process. */
export function catchInterrupts(): void {
  if (catching) return;
  catching = true;
  const codes = Object.entries(EXIT_CODES)
    .filter(([signal]) => Deno.build.os !== "windows" || signal === "SIGINT");
  if (!workLimit.on) stopLongSteps(codes, interrupt);
  for (const [signal, code] of codes) {
    Deno.addSignalListener(signal as Deno.Signal, () => interrupt(code));
  }
  const stray = (event: ErrorEvent | PromiseRejectionEvent): void => {
    event.preventDefault();
    const cause = "reason" in event ? event.reason : event.error;
    interrupt(cause instanceof Error ? cause : new Error(String(cause)));
  };
  addEventListener("error", stray);
  addEventListener("unhandledrejection", stray);
}
