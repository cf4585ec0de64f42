import process from "node:process";
import { InputError } from "../../games/core/errors.ts";
import { formatNumber } from "../../replays/reports/numbers.ts";
import { escapeControls, safeLine } from "../../replays/screen/escape.ts";
import { turnLine } from "../../replays/screen/picture.ts";
import { crashIn } from "../../replays/session/crash.ts";
import { Cursor } from "../../replays/session/cursor.ts";
import type { SessionEngine } from "../../replays/session/engine.ts";
import type { GameError } from "../../replays/session/errors.ts";
import { canContinue, type Log } from "../../replays/session/log.ts";
import { type Replayable, type ReplayStop, replayStop } from "../../replays/session/replayable.ts";
import { restore } from "../../replays/session/restore.ts";
import { gameStack, stackLines } from "../../replays/session/stack.ts";
import { notVerified } from "../../replays/session/verify.ts";
import { isLocked } from "../../replays/store/sessions/locks.ts";
import {
  type CommandDefinition,
  defineCommand,
  flag,
  type FlagValues,
  toggle,
} from "../flags/declare.ts";
import { speed, viewedSeat, wholeNumber } from "../flags/parsers.ts";
import { SESSION_FLAGS, sessionOrScriptArgument, viewedSeatFlag } from "../flags/shared.ts";
import { openDatabase } from "../lookup/database.ts";
import { replayablePart, requireStepPlays } from "../lookup/replayable.ts";
import { loadLogOrScript } from "../lookup/scripts.ts";
import { isFilePath } from "../lookup/sessions.ts";
import { useColoursOf } from "../play/extras.ts";
import { defaultPlayFlags } from "../play/flags.ts";
import { LiveSession } from "../play/follow.ts";
import { playWithEndScreen } from "../play/loop.ts";
import { reportResult, resultJson } from "../play/report.ts";
import { takeOver, watch } from "../play/watch.ts";
import { hasPrinted, print, printError, printJson, printNote } from "../process/output.ts";
import { isDumb } from "../terminal/capabilities.ts";
import { frameFor } from "../terminal/frames.ts";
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

/** A session that is being replayed. */
interface Replay extends Replayable {
  name: string;
  stop: ReplayStop | undefined;
  /** False for a script, whose session has no id. */
  recorded: boolean;
}

async function run(flags: Flags, name: string): Promise<void> {
  const { log, isScript } = await loadLogOrScript(flags, name);
  const part = await replayablePart(flags, name, log);
  const { from = 0 } = flags;
  if (from > log.steps) throw new InputError(`--from ${from}: the session has ${log.steps} steps`);
  requireStepPlays(name, part, "--from", from);
  const replay = { ...part, name, stop: replayStop(part, log), recorded: !isScript };
  try {
    await show(replay, flags);
  } catch (error) {
    const crash = crashIn(error);
    if (!crash) throw error;
    reportStop(replay, flags, crash);
  }
}

async function show(replay: Replay, flags: Flags): Promise<void> {
  const { game, log, stop } = replay;
  const seat = viewedSeat(game, flags);
  const wantsViewer = !flags.headless && hasTerminal();
  if (wantsViewer && isDumb()) {
    printNote("The replay viewer needs a terminal that can redraw, and TERM is dumb.");
  }
  if (!wantsViewer || isDumb()) {
    const cursor = new Cursor(game, log).seek(flags.from ?? 0);
    await useColoursOf(cursor);
    return (flags.from === undefined ? reportEnd : reportStep)(replay, cursor, flags, seat);
  }
  const mayBeLive = replay.recorded && !isFilePath(replay.name) && !stop && canContinue(log);
  using db = mayBeLive ? await openDatabase(flags, "read") : undefined;
  const live = db && isLocked(db, log.id) ? new LiveSession(db, game, log) : undefined;
  const cursor = new Cursor(game, live?.log ?? log).seek(flags.from ?? (live ? log.steps : 0));
  const shownStop = stop && { mark: stop.mark, lines: [stop.text, ...stackOf(stop.crash)] };
  const options = { speed: flags.speed, seat, stop: shownStop, live };
  const { takesOver, side } = await watch(cursor, options);
  if (takesOver) await playWithEndScreen(await takeOver(cursor, defaultPlayFlags(flags), side));
  else reportEnd(replay, cursor, flags, side);
}

/** Plays the rest of the log from the cursor, and returns the session at its last step. */
function playToEnd({ game, log, session }: Cursor): SessionEngine {
  return restore(game, log, session);
}

function reportEnd(replay: Replay, cursor: Cursor, flags: Flags, side?: number): void {
  const { stop, mismatch, recorded } = replay;
  const session = playToEnd(cursor);
  if (!mismatch && !stop?.crash) {
    reportResult(session, flags, {
      frame: () => frameFor(process.stdout, { session }, side),
      recorded,
    });
    if (stop) printNote(escapeControls(stop.text));
    return;
  }
  if (!flags.json) {
    print(
      ...cropToTerminal(frameFor(process.stdout, { session }, side)),
      "",
      placeOf(session, replay.log),
    );
    if (mismatch) print(escapeControls(stop!.text));
  }
  reportStop(replay, flags, stop?.crash);
}

/**
 * Reports that the replay has run into a difference or a crash. The exit code is 1 if the session
 * does not verify, and otherwise 2, as it was when the game crashed in play.
 */
function reportStop({ name, stop, mismatch }: Replay, flags: Flags, crash?: GameError): void {
  const isExpected = !crash || crash.message === stop?.crash?.message;
  const why = !isExpected ? crash.message : mismatch ? notVerified(mismatch) : stop!.text;
  const error = `${name}: ${why}`;
  const stack = stackOf(crash);
  printError(error);
  if (!flags.json) print(...stack.map(escapeControls));
  else if (!hasPrinted()) {
    printJson({ error, step: crash?.step, mismatch, stack: crash && stack.map((at) => at.trim()) });
  }
  Deno.exitCode = mismatch ? 1 : 2;
}

function stackOf(crash: GameError | undefined): string[] {
  return stackLines(gameStack(crash?.cause), Deno.cwd()).map((line) => `  ${line}`);
}

/** Prints the frame at the cursor. With `--json`, also prints the result of the whole session. */
function reportStep(replay: Replay, cursor: Cursor, flags: Flags, side?: number): void {
  const { session, log } = cursor;
  const { stop, mismatch } = replay;
  const frame = flags.json ? session.frame(side) : frameFor(process.stdout, cursor, side);
  if (flags.json) {
    const result = resultJson(playToEnd(cursor), replay.recorded);
    printJson({ ...result, frame: frame.map((line) => safeLine(line, false)), mismatch });
  } else if (cursor.atEnd && !stop) return reportEnd(replay, cursor, flags, side);
  else print(...cropToTerminal(frame), "", placeOf(session, log));
  if (stop) printNote(escapeControls(stop.text));
}

function placeOf(session: SessionEngine, log: Log): string {
  const place = `Step ${formatNumber(session.steps)} of ${formatNumber(log.steps)}`;
  const isOver = session.outcome || session.shownForfeit;
  const state = log.seats
    ? turnLine(log, isOver ? undefined : session.ask.seat)
    : `Score so far: ${session.score}`;
  return `${place}. ${state.trimStart()}`;
}
