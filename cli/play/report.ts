// Prints the result of a game: its last frame, the score, the rank and the commands to run next.

import process from "node:process";
import { type Frame, ink, wrap } from "../../games/core/frame.ts";
import { endingText } from "../../games/core/game.ts";
import { formatCount } from "../../replays/reports/numbers.ts";
import { NOT_RECORDED, standingAfter } from "../../replays/reports/standing.ts";
import { escapeControls } from "../../replays/screen/escape.ts";
import type { SessionEngine } from "../../replays/session/engine.ts";
import { isBuiltIn } from "../../replays/session/find-game.ts";
import { hasCrashed, isDecided, shortId } from "../../replays/session/log.ts";
import { fullName } from "../../replays/session/names.ts";
import { isBuiltInBot, verdictAndReason, verdictOf } from "../../replays/session/seats.ts";
import { nextRound } from "../../replays/store/club/attempts.ts";
import { challengeOf } from "../../replays/store/club/challenges.ts";
import type { Database } from "../../replays/store/db/database.ts";
import { unfinishedOf } from "../../replays/store/sessions/unfinished.ts";
import { commandLine, sessionCommand } from "../process/command-line.ts";
import { print, printJson } from "../process/output.ts";
import { withBlankLine } from "../terminal/prompt.ts";
import { cropToTerminal } from "../terminal/table.ts";
import type { PlayFlags } from "./flags.ts";
import { playerName } from "./setup.ts";

/**
 * The rows left for a frame in a 24-row window, after three lines of report and the shell prompt.
 */
const FRAME_ROWS = 20;

/** Returns what `--json` prints for a play, replay or resume. `id` is null if not `recorded`. */
export function resultJson({ log }: SessionEngine, recorded: boolean): Record<string, unknown> {
  const { game, seed, steps, ending, score, seats, scores = null } = log;
  return {
    id: recorded ? log.id : null,
    game,
    seed,
    steps,
    ending,
    score,
    ...seats && { seats, scores },
  };
}

interface ResultOptions {
  /** Renders the last frame. It is not called under `--json`. */
  frame: () => Frame;
  remark?: string;
  recorded?: boolean;
}

/**
 * Returns the line that states the result. A terminal gets the game's wording for the ending, and a
 * pipe gets the ending's name, as used in scripts.
 */
function resultLine(session: SessionEngine): string {
  const { game, log, score } = session;
  const length = formatCount(log.steps, "step");
  if (!isDecided(log)) {
    return `${hasCrashed(log) ? "Crashed" : "Unfinished"} after ${length}${
      log.seats ? "." : `. Score so far: ${score}`
    }`;
  }
  if (process.stdout.isTTY) {
    const words = verdictAndReason(game, log) ?? endingText(game, log.ending!);
    const result = log.seats ? words : `${sentence(words)} Score: ${score}`;
    return `${ink("bold", escapeControls(result))} (${length})`;
  }
  const verdict = verdictOf(log) ?? `Score: ${score}`;
  return escapeControls(`Game over! ${verdict} (${log.ending ?? log.stopped}, ${length})`);
}

function sentence(words: string): string {
  return /[.!?]$/.test(words) ? words : `${words}.`;
}

/** Prints lines, word-wrapped if the output is a terminal. Returns the lines unwrapped. */
function printWrapped(lines: string[]): string[] {
  const columns = process.stdout.isTTY && process.stdout.columns;
  print(...columns ? lines.flatMap((line) => wrap(line, columns)) : lines);
  return lines;
}

/** Prints the last frame, and the score or the winner. Returns the lines under the frame. */
export function reportResult(
  session: SessionEngine,
  flags: { json?: boolean },
  { frame, remark, recorded = true }: ResultOptions,
): string[] {
  if (flags.json) {
    printJson(resultJson(session, recorded));
    return [];
  }
  const { log } = session;
  const result = resultLine(session);
  const wouldBeRanked = !recorded && log.origin === "live" && isDecided(log);
  print(...withBlankLine(cropToTerminal(frame()), FRAME_ROWS));
  return printWrapped([
    remark ? `${sentence(result)} ${remark}` : result,
    ...wouldBeRanked ? [NOT_RECORDED] : [],
  ]);
}

/**
 * Prints the player's standing, and the commands to continue and to replay the session. Returns the
 * lines of the standing.
 */
export function reportStored(
  db: Database,
  session: SessionEngine,
  flags: PlayFlags,
): string[] {
  const standing = printWrapped(standingAfter(db, session).map(escapeControls));
  // A command is not wrapped, so that it can be copied whole.
  const continuation = continuationHint(db, session, flags);
  if (continuation) print(continuation);
  print(`Replay it: ${sessionCommand(flags, "replay", shortId(session.id))}`);
  return standing;
}

/**
 * Returns a line with the command that continues the session, branches from it, or starts the
 * challenge's next round. Returns undefined if there is nothing left to play.
 */
export function continuationHint(
  db: Database,
  session: SessionEngine,
  flags: PlayFlags,
): string | undefined {
  const { log } = session;
  const { id, game, player: name, city, ending } = log;
  const player = city === null ? name : { name, city };
  const subcommand = isBuiltIn(session.game) ? [game] : ["play", flags.game?.at(-1) ?? "MODULE"];
  const playCommand = (...words: string[]): string =>
    escapeControls(commandLine(
      ...subcommand,
      ...words,
      ...city === null && name === playerName({}) ? [] : ["--player", fullName({ name, city })],
      ...flags.workLimit === false ? ["--no-work-limit"] : [],
      ...flags.db ? ["--db", flags.db] : [],
    ));
  const challenge = challengeOf(db, id);
  if (challenge) {
    if (!nextRound(db, challenge, { name, city: city! })) return;
    return `${ending === null ? "Continue it" : "Next round"}: ${
      playCommand("--challenge", challenge.slug)
    }`;
  }
  if (isDecided(log) || hasCrashed(log)) return;
  const { seats = [] } = log;
  const query = { game, seated: seats.length > 0 };
  // `--continue` picks the player's latest unfinished session. It would also restart any script
  // from its first line, and only a branch (`resume`) can give a script's seat to another player.
  const canUseContinue = [log, ...seats].every(({ origin }) => origin !== "script") &&
    log.origin === "live" &&
    unfinishedOf(db, player, query)[0]?.id === id;
  const botSeatFlags = (flags.seat ?? []).flatMap((text) => {
    const seat = seats[parseInt(text)];
    return seat.origin === "bot" && !isBuiltInBot(session.game, seat) ? ["--seat", text] : [];
  });
  return `Continue it: ${
    canUseContinue
      ? playCommand("--continue", ...botSeatFlags)
      : sessionCommand(flags, "resume", shortId(id), ...botSeatFlags)
  }`;
}
