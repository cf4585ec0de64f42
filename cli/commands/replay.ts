import { InputError } from "../../games/errors.ts";
import { branch, Cursor } from "../../replays/cursor.ts";
import { Playback } from "../../replays/play/playback.ts";
import type { Flags } from "../flags.ts";
import { loadLog, verifiedGame } from "../open.ts";
import { conduct } from "../play/conduct.ts";
import { reportResult } from "../play/report.ts";
import { chooseSeat } from "../play/setup.ts";
import { TerminalDisplay } from "../terminal/display.ts";
import { hasTerminal, Screen } from "../terminal/screen.ts";

export async function run(flags: Flags, name: string): Promise<void> {
  const log = await loadLog(flags, name);
  const game = await verifiedGame(flags, name, log);
  const { from = 0 } = flags;
  if (from > log.steps) throw new InputError(`--from ${from}: the session has ${log.steps} steps`);
  const cursor = new Cursor(game, log).seek(from);
  if (flags.headless || !hasTerminal() || !await watch(cursor, flags.speed)) {
    return reportResult(cursor.seek(log.steps).session, flags);
  }
  const seat = await chooseSeat(game, flags);
  await conduct(branch(game, log, cursor.step, seat.who), flags, seat);
}

/** Returns whether the viewer takes over. */
async function watch(cursor: Cursor, speed: number): Promise<boolean> {
  using screen = new Screen();
  return await new Playback(new TerminalDisplay(screen), cursor, { speed }).run();
}
