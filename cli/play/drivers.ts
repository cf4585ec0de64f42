// From a lineup to the drivers that give its answers, and playing them on a screen.

import type { Driver } from "../../replays/play/driver.ts";
import { playLive } from "../../replays/play/live.ts";
import type { Stop } from "../../replays/play/loop.ts";
import { ScriptDriver } from "../../replays/play/script.ts";
import { playSeated } from "../../replays/play/seated.ts";
import { note } from "../process/output.ts";
import { TerminalDisplay } from "../terminal/display.ts";
import type { Screen } from "../terminal/screen.ts";
import type { NextGame } from "./loop.ts";
import { scriptsOf } from "./setup.ts";

/** Disposing of it ends the bots' processes. */
export interface Drivers extends AsyncDisposable {
  /** One for each seat. A person at the keyboard has none. */
  bySeat: (Driver | undefined)[];
}

/** `warn` gets a script's refused answers, and `print` what a bot writes to its standard error. */
export async function openDrivers(
  { session, flags, lineup }: NextGame,
  { warn = note, print }: { warn?: (text: string) => void; print?: (text: string) => void } = {},
): Promise<Drivers> {
  await using opening = new AsyncDisposableStack();
  // A script that fills several seats has one driver for them all.
  const scripts = new Map(
    scriptsOf(lineup).map((script) => [script, new ScriptDriver(session, script, warn)]),
  );
  const bySeat: Drivers["bySeat"] = [];
  for (const { script, bot: spec } of lineup.each ?? [lineup]) {
    if (!spec) {
      bySeat.push(script && scripts.get(script));
      continue;
    }
    const { openBot } = await import("../../bench/bots/spec.ts");
    const { BotDriver } = await import("../../replays/play/bot.ts");
    const { bot } = opening.use(openBot(session.game, spec, flags.timeout, print));
    bySeat.push(new BotDriver(session, bot, flags.reaction));
  }
  const bots = opening.move();
  return { bySeat, [Symbol.asyncDispose]: () => bots.disposeAsync() };
}

/** `atPrompt` is called whenever the game is about to wait for an answer. */
export function playOnScreen(
  screen: Screen,
  { session, flags: { maxSteps }, lineup, frame, lock }: NextGame,
  { bySeat }: Drivers,
  atPrompt: () => void,
): Promise<Stop> {
  const display = new TerminalDisplay(screen, session);
  if (lineup.each) {
    return playSeated(display, session, bySeat, { maxSteps, atPrompt, paced: !screen.plain });
  }
  const [driver] = bySeat, waits = lock !== undefined;
  return playLive(display, session, { frame, maxSteps, driver, atPrompt, waits });
}
