import { STOP_SIGNALS } from "./signals.ts";
import { hearFromWatchdog } from "./watchdog.ts";

const controller = new AbortController();

/** Tells long work to save and stop. Its reason is an exit code, or an error to report. */
export const interrupted: AbortSignal = controller.signal;

export function interrupt(reason: number | Error): void {
  controller.abort(reason);
}

let catching = false;

/** From now on, signals and stray errors raise `interrupted` instead of ending the process. */
export function catchInterrupts(): void {
  if (catching) return;
  catching = true;
  if (!hearFromWatchdog(interrupt)) {
    for (const [signal, code] of STOP_SIGNALS) {
      Deno.addSignalListener(signal, () => interrupt(code));
    }
  }
  const stray = (event: ErrorEvent | PromiseRejectionEvent): void => {
    event.preventDefault();
    const cause = "reason" in event ? event.reason : event.error;
    interrupt(cause instanceof Error ? cause : new Error(String(cause)));
  };
  addEventListener("error", stray);
  addEventListener("unhandledrejection", stray);
}
