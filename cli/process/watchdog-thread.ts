// The second thread that watchdog.ts describes.

import { STOP_SIGNALS } from "./signals.ts";
import { LEAVE } from "../terminal/codes.ts";
import { BEAT_MS, SLOT } from "./watchdog.ts";

/** After this many missed beats Ctrl-C becomes a signal, and after this many a signal is final. */
const FREE_AFTER = 5, END_AFTER = 20;
const ENDED = `reprise: stopped by force, as the game had not answered for ${
  END_AFTER * BEAT_MS / 1000
} seconds. Its last steps may not have been saved.\n`;

const port = self as unknown as Worker;
const windows = Deno.build.os === "windows";
const encoder = new TextEncoder();

/** Deno can put back only the modes that the same thread has changed, so `stty` does it here. */
function stty(setting: string): string {
  if (windows || !Deno.stdin.isTerminal()) return "";
  try {
    const command = new Deno.Command("stty", { args: [setting], stdin: "inherit" });
    return new TextDecoder().decode(command.outputSync().stdout).trim();
  } catch {
    // Without it, SIGTERM must still work.
    return "";
  }
}

port.onmessage = ({ data: shared }: MessageEvent<Int32Array>) => {
  const modes = stty("-g");
  let missed = 0;
  let unanswered: Deno.Signal | undefined;

  const listeners = STOP_SIGNALS.map(([signal, code]) => {
    const listener = (): void => {
      if (!Atomics.load(shared, SLOT.listening)) return end(signal);
      // Only a beat from now on is an answer.
      if (Atomics.exchange(shared, SLOT.alive, 0)) missed = 0;
      unanswered = signal;
      port.postMessage(code);
    };
    Deno.addSignalListener(signal, listener);
    return { signal, listener };
  });

  /** With no listener left, the signal ends the process, and the shell sees which it was. */
  function end(cause: Deno.Signal): void {
    clearInterval(timer);
    for (const { signal, listener } of listeners) Deno.removeSignalListener(signal, listener);
    Deno.kill(Deno.pid, windows ? "SIGKILL" : cause);
  }

  const timer = setInterval(() => {
    missed = Atomics.exchange(shared, SLOT.alive, 0) ? 0 : missed + 1;
    if (missed === 0) unanswered = undefined;
    const onScreen = Atomics.load(shared, SLOT.onScreen);
    if (onScreen && missed >= FREE_AFTER && !Atomics.load(shared, SLOT.ctrlCFreed)) {
      stty("isig");
      Atomics.store(shared, SLOT.ctrlCFreed, 1);
    }
    if (!unanswered || missed < END_AFTER) return;
    try {
      if (onScreen) {
        stty(modes);
        (Deno.stdout.isTerminal() ? Deno.stdout : Deno.stderr).writeSync(encoder.encode(LEAVE));
      }
      Deno.stderr.writeSync(encoder.encode(ENDED));
    } catch {
      // The terminal has hung up.
    }
    end(unanswered);
  }, BEAT_MS);
  port.postMessage("ready");
};
