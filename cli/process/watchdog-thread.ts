// The entry point of the watchdog thread. See watchdog.ts.

import { LEAVE_SCREEN } from "../terminal/codes.ts";
import { STOP_SIGNALS } from "./signals.ts";
import { HEARTBEAT_MS, SLOT } from "./watchdog.ts";

/** After this many missed heartbeats, Ctrl-C sends a signal even in raw mode. */
const ENABLE_CTRL_C_AFTER = 5;
/** After this many missed heartbeats, a signal that has not been handled kills the process. */
const KILL_AFTER = 20;
const KILLED_MESSAGE = `reprise: stopped by force, as the game had not answered for ${
  KILL_AFTER * HEARTBEAT_MS / 1000
} seconds. Its last steps may not have been saved.\n`;

const port = self as unknown as Worker;
const windows = Deno.build.os === "windows";
const encoder = new TextEncoder();

/**
 * Runs `stty` and returns its output. Deno can restore only the terminal modes that the calling
 * thread changed, so this thread needs `stty` to undo the main thread's changes.
 */
function stty(setting: string): string {
  if (windows || !Deno.stdin.isTerminal()) return "";
  try {
    const command = new Deno.Command("stty", { args: [setting], stdin: "inherit" });
    return new TextDecoder().decode(command.outputSync().stdout).trim();
  } catch {
    // SIGTERM must still work if `stty` cannot be run.
    return "";
  }
}

port.onmessage = ({ data: shared }: MessageEvent<Int32Array>) => {
  const originalModes = stty("-g");
  let missed = 0;
  let pendingSignal: Deno.Signal | undefined;

  const listeners = STOP_SIGNALS.map(([signal, code]) => {
    const listener = (): void => {
      if (!Atomics.load(shared, SLOT.listening)) return killProcess(signal);
      // Clear the flag, so that only a heartbeat after this signal counts as handling it.
      if (Atomics.exchange(shared, SLOT.alive, 0)) missed = 0;
      pendingSignal = signal;
      port.postMessage(code);
    };
    Deno.addSignalListener(signal, listener);
    return { signal, listener };
  });

  /** Removes the listeners and raises the signal again, so that the shell sees it as the cause. */
  function killProcess(cause: Deno.Signal): void {
    clearInterval(timer);
    for (const { signal, listener } of listeners) Deno.removeSignalListener(signal, listener);
    Deno.kill(Deno.pid, windows ? "SIGKILL" : cause);
  }

  const timer = setInterval(() => {
    missed = Atomics.exchange(shared, SLOT.alive, 0) ? 0 : missed + 1;
    if (missed === 0) pendingSignal = undefined;
    const onScreen = Atomics.load(shared, SLOT.onScreen);
    if (onScreen && missed >= ENABLE_CTRL_C_AFTER && !Atomics.load(shared, SLOT.ctrlCIsSignal)) {
      stty("isig");
      Atomics.store(shared, SLOT.ctrlCIsSignal, 1);
    }
    if (!pendingSignal || missed < KILL_AFTER) return;
    try {
      if (onScreen) {
        stty(originalModes);
        (Deno.stdout.isTerminal() ? Deno.stdout : Deno.stderr).writeSync(
          encoder.encode(LEAVE_SCREEN),
        );
      }
      Deno.stderr.writeSync(encoder.encode(KILLED_MESSAGE));
    } catch {
      // The terminal has hung up.
    }
    killProcess(pendingSignal);
  }, HEARTBEAT_MS);
  port.postMessage("ready");
};
