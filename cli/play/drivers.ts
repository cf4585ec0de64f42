// Creates the drivers for a lineup, and plays a session with them on a screen.

import type { Driver } from "../../replays/play/driver.ts";
import { playLive } from "../../replays/play/live.ts";
import type { StopReason } from "../../replays/play/loop.ts";
import { ScriptDriver } from "../../replays/play/script.ts";
import { playSeated } from "../../replays/play/seated.ts";
import { printNote } from "../process/output.ts";
import { TerminalDisplay } from "../terminal/display.ts";
import type { Screen } from "../terminal/screen.ts";
import type { NextGame } from "./loop.ts";
import { scriptsOf } from "./setup.ts";

/** A session's drivers. Disposing of them ends the bots' processes. */
export interface Drivers extends AsyncDisposable {
  /** The driver of each seat, or undefined for a person at the keyboard. */
  bySeat: (Driver | undefined)[];
}

/**
 * Creates the drivers and starts any bots. `warn` is called for a script's refused answers, and
 * `print` with what a bot writes to its standard error.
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
  const bySeat: Drivers["bySeat"] = [];
  for (const { script, bot: spec } of lineup.perSeat ?? [lineup]) {
    if (!spec) {
      bySeat.push(script && scripts.get(script));
      continue;
    }
    const { openBot } = await import("../../bench/bots/spec.ts");
    const { BotDriver } = await import("../../replays/play/bot.ts");
    const { bot } = cleanup.use(openBot(session.game, spec, flags.timeout, print));
    bySeat.push(new BotDriver(session, bot, flags.reaction));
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
  return playLive(display, session, { frame, maxSteps, driver, atPrompt, waitsForKey });
}
