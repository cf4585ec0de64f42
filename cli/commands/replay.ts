import { InputError } from "../../games/errors.ts";
import { branch, Cursor } from "../../replays/cursor.ts";
import { Playback } from "../../replays/play/playback.ts";
import { safeLine } from "../../replays/screen/inert.ts";
import type { Flags } from "../flags.ts";
import { loadLog, verifiedGame } from "../open.ts";
import { figure, keepColoursOf, note, print, printJson } from "../output.ts";
import { conduct } from "../play/conduct.ts";
import { reportResult, resultJson } from "../play/report.ts";
import { chooseSeat } from "../play/setup.ts";
import { cropped } from "../table.ts";
import { isDumb } from "../terminal/abilities.ts";
import { TerminalDisplay } from "../terminal/display.ts";
import { hasTerminal, Screen } from "../terminal/screen.ts";

export async function run(flags: Flags, name: string): Promise<void> {
  const log = await loadLog(flags, name);
  const game = await verifiedGame(flags, name, log);
  const { from = 0 } = flags;
  if (from > log.steps) throw new InputError(`--from ${from}: the session has ${log.steps} steps`);
  const cursor = new Cursor(game, log).seek(from);
  keepColoursOf(log.options);
  const wanted = !flags.headless && hasTerminal();
  if (wanted && isDumb()) note("The player needs a terminal that can redraw, and TERM is dumb.");
  const plays = wanted && !isDumb();
  if (!plays && flags.from !== undefined) return reportStep(cursor, flags);
  if (!plays || !await watch(cursor, flags.speed)) {
    return reportResult(cursor.seek(log.steps).session, flags);
  }
  const seat = await chooseSeat(game, flags);
  await conduct(branch(game, log, cursor.step, seat.who), flags, seat);
}

/** The frame at the cursor. JSON has it beside the result of the whole session. */
function reportStep(cursor: Cursor, flags: Flags): void {
  const { session, step, log: { steps } } = cursor, frame = session.frame();
  if (flags.json) {
    const result = resultJson(cursor.seek(steps).session, true);
    printJson({ ...result, frame: frame.map((line) => safeLine(line, false)) });
  } else if (cursor.atEnd) reportResult(session, flags);
  else {
    const place = `Step ${figure(step)} of ${figure(steps)}`;
    print(...cropped(frame), "", `${place}. Score so far: ${session.score}`);
  }
}

/** Returns whether the viewer takes over. */
async function watch(cursor: Cursor, speed: number): Promise<boolean> {
  using screen = new Screen();
  return await new Playback(new TerminalDisplay(screen), cursor, { speed }).run();
}
