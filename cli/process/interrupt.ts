import { STOP_SIGNALS } from "./signals.ts";
import { listenToWatchdog } from "./watchdog.ts";

const controller = new AbortController();

/**
 * Aborted when long-running work should save and stop. The reason is an exit code, or an error to
 * report.
 */
export const interrupted: AbortSignal = controller.signal;

export function interrupt(reason: number | Error): void {
  controller.abort(reason);
}

let catching = false;

/** Makes stop signals and uncaught errors abort `interrupted` instead of ending the process. */
export function catchInterrupts(): void {
  if (catching) return;
  catching = true;
  if (!listenToWatchdog(interrupt)) {
    for (const [signal, code] of STOP_SIGNALS) {
      Deno.addSignalListener(signal, () => interrupt(code));
    }
  }
  const onUncaught = (event: ErrorEvent | PromiseRejectionEvent): void => {
    event.preventDefault();
    const cause = "reason" in event ? event.reason : event.error;
    interrupt(cause instanceof Error ? cause : new Error(String(cause)));
  };
  addEventListener("error", onUncaught);
  addEventListener("unhandledrejection", onUncaught);
}
