// Creates the drivers for a lineup, and plays a session with them on a screen.

import type { Frame } from "../../games/core/frame.ts";
import type { Driver } from "../../replays/play/driver.ts";
import { playLive } from "../../replays/play/live.ts";
import type { StopReason } from "../../replays/play/loop.ts";
import { ScriptDriver } from "../../replays/play/script.ts";
import { playSeated } from "../../replays/play/seated.ts";
import { printNote } from "../process/output.ts";
import { TerminalDisplay } from "../terminal/display.ts";
import { frameFor } from "../terminal/frames.ts";
import { type Screen, screenStream } from "../terminal/screen.ts";
import type { NextGame } from "./loop.ts";
import { scriptsOf } from "./setup.ts";

/** A session's drivers. Disposing of them ends the bots' processes. */
export interface Drivers extends AsyncDisposable {
  /** The driver of each seat, or undefined for a person at the keyboard. */
  bySeat: (Driver | undefined)[];
}

/**
 * Creates the drivers and starts any bots. `warn` is called for a script's refused answers and a
 * reply's unknown fields, and `print` with what a bot writes to its standard error.
 */
export async function openDrivers(
  { session, flags, lineup }: NextGame,
  { warn = printNote, print }: { warn?: (text: string) => void; print?: (text: string) => void } =
    {},
): Promise<Drivers> {
  await using cleanup = new AsyncDisposableStack();
  // A script that fills several seats has one driver for them all.
  const scripts = new Map(
    scriptsOf(lineup).map((script) => [script, new ScriptDriver(session, script, warn)]),
  );
  const warnings = new Set<string>();
  const bySeat: Drivers["bySeat"] = [];
  for (const { script, bot: spec } of lineup.perSeat ?? [lineup]) {
    if (!spec) {
      bySeat.push(script && scripts.get(script));
      continue;
    }
    const { openBot } = await import("../../bench/bots/spec.ts");
    const { AgentDriver, unknownFieldWarning } = await import("../../replays/play/agent.ts");
    const { bot, process } = cleanup.use(openBot(session.game, spec, flags.timeout, { print }));
    const onUnknownField = (field: string): void => {
      const warning = `${spec.name}: ${unknownFieldWarning(field)}`;
      if (!warnings.has(warning)) warn(warning);
      warnings.add(warning);
    };
    if (process) process.onUnknownField = onUnknownField;
    const { reaction: reactionMs, text, retries } = flags;
    bySeat.push(
      new AgentDriver(session, bot, { reactionMs, text, retries, onUnknownField, process }),
    );
  }
  const bots = cleanup.move();
  return { bySeat, [Symbol.asyncDispose]: () => bots.disposeAsync() };
}

/** `atPrompt` is called whenever the game is about to wait for an answer. */
export function playOnScreen(
  screen: Screen,
  { session, flags: { maxSteps }, lineup, frame, lock }: NextGame,
  { bySeat }: Drivers,
  atPrompt: () => void,
): Promise<StopReason> {
  const display = new TerminalDisplay(screen, session);
  if (lineup.perSeat) {
    return playSeated(display, session, bySeat, { maxSteps, atPrompt, paced: !screen.dumb });
  }
  const [driver] = bySeat;
  const waitsForKey = lock !== undefined;
  const render = (): Frame => frameFor(screenStream!, { session, frame });
  return playLive(display, session, { frame: render, maxSteps, driver, atPrompt, waitsForKey });
}
