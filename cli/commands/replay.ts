import { InputError } from "../../games/core/errors.ts";
import { formatNumber } from "../../replays/reports/numbers.ts";
import { safeLine } from "../../replays/screen/escape.ts";
import { turnLine } from "../../replays/screen/picture.ts";
import { Cursor } from "../../replays/session/cursor.ts";
import type { SessionEngine } from "../../replays/session/engine.ts";
import { restore } from "../../replays/session/restore.ts";
import {
  type CommandDefinition,
  defineCommand,
  flag,
  type FlagValues,
  toggle,
} from "../flags/declare.ts";
import { speed, viewedSeat, wholeNumber } from "../flags/parsers.ts";
import { SESSION_FLAGS, sessionOrScriptArgument, viewedSeatFlag } from "../flags/shared.ts";
import { loadLogOrScript } from "../lookup/scripts.ts";
import { verifiedGame } from "../lookup/sessions.ts";
import { useColoursOf } from "../play/extras.ts";
import { defaultPlayFlags } from "../play/flags.ts";
import { playWithEndScreen } from "../play/loop.ts";
import { reportResult, resultJson } from "../play/report.ts";
import { takeOver, watch } from "../play/watch.ts";
import { print, printJson, printNote } from "../process/output.ts";
import { isDumb } from "../terminal/capabilities.ts";
import { hasTerminal } from "../terminal/screen.ts";
import { cropToTerminal } from "../terminal/table.ts";

const FLAGS = {
  speed: flag("--speed <factor>", "such as 0.5 or 4", speed).default(1),
  from: flag("--from <step>", "begin at this step", wholeNumber(0)),
  seat: viewedSeatFlag,
  headless: toggle("--headless", "run at full speed, and show only the end"),
  ...SESSION_FLAGS,
};
type Flags = FlagValues<typeof FLAGS>;

export const command: CommandDefinition = defineCommand({
  arguments: [sessionOrScriptArgument("session")],
  flags: FLAGS,
  run,
});

async function run(flags: Flags, name: string): Promise<void> {
  const { log, isScript } = await loadLogOrScript(flags, name);
  const recorded = !isScript;
  const game = await verifiedGame(flags, name, log);
  const { from = 0 } = flags;
  const seat = viewedSeat(game, flags);
  if (from > log.steps) throw new InputError(`--from ${from}: the session has ${log.steps} steps`);
  const cursor = new Cursor(game, log).seek(from);
  await useColoursOf(cursor);
  const wantsViewer = !flags.headless && hasTerminal();
  if (wantsViewer && isDumb()) {
    printNote("The replay viewer needs a terminal that can redraw, and TERM is dumb.");
  }
  const opensViewer = wantsViewer && !isDumb();
  if (!opensViewer) {
    return flags.from === undefined
      ? reportEnd(cursor, flags, { side: seat, recorded })
      : reportStep(cursor, flags, { side: seat, recorded });
  }
  const { takesOver, side } = await watch(cursor, { speed: flags.speed, seat });
  if (takesOver) await playWithEndScreen(await takeOver(cursor, defaultPlayFlags(flags), side));
  else reportEnd(cursor, flags, { side, recorded });
}

/** Plays the rest of the log from the cursor, and returns the session at its last step. */
function playToEnd({ game, log, session }: Cursor): SessionEngine {
  return restore(game, log, session);
}

interface ReportOptions {
  side: number | undefined;
  /** False for a script, whose session has no id. */
  recorded: boolean;
}

function reportEnd(cursor: Cursor, flags: Flags, options: ReportOptions): void {
  reportResult(playToEnd(cursor), flags, options);
}

/** Prints the frame at the cursor. With `--json`, also prints the result of the whole session. */
function reportStep(cursor: Cursor, flags: Flags, options: ReportOptions): void {
  const { session, step, log } = cursor;
  const frame = session.frame(options.side);
  if (flags.json) {
    const result = resultJson(playToEnd(cursor), options.recorded);
    printJson({ ...result, frame: frame.map((line) => safeLine(line, false)) });
  } else if (cursor.atEnd) reportEnd(cursor, flags, options);
  else {
    const place = `Step ${formatNumber(step)} of ${formatNumber(log.steps)}`;
    const state = log.seats ? turnLine(log, session.ask.seat) : `Score so far: ${session.score}`;
    print(...cropToTerminal(frame), "", `${place}. ${state.trimStart()}`);
  }
}
