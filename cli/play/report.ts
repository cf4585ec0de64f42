import process from "node:process";
import { type Frame, ink, wrap } from "../../games/core/frame.ts";
import { endingWords } from "../../games/core/game.ts";
import { counted } from "../../replays/reports/numbers.ts";
import { NOT_RECORDED, standingAfter } from "../../replays/reports/standing.ts";
import { escapeControls } from "../../replays/screen/escape.ts";
import type { SessionEngine } from "../../replays/session/engine.ts";
import { isBuiltIn } from "../../replays/session/find-game.ts";
import { isDecided, shortId } from "../../replays/session/log.ts";
import { fullName } from "../../replays/session/names.ts";
import { isBuiltInBot, verdictAndReason, verdictOf } from "../../replays/session/seats.ts";
import { nextRound } from "../../replays/store/club/attempts.ts";
import { challengeOf } from "../../replays/store/club/challenges.ts";
import type { Database } from "../../replays/store/db/database.ts";
import { unfinishedOf } from "../../replays/store/sessions/unfinished.ts";
import { commandLine, sessionCommand } from "../process/command-line.ts";
import { print, printJson } from "../process/output.ts";
import { spaced } from "../terminal/prompt.ts";
import { cropped } from "../terminal/table.ts";
import type { PlayFlags } from "./flags.ts";
import { playerName } from "./setup.ts";

/** What 24 rows leave for a frame, over three lines of report and the shell's prompt. */
const SPACED_ROWS = 20;

/** What `--json` prints for a play, a replay or a resume. An unrecorded session has no id. */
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

interface Result {
  /** The last frame, where there is more to show than the game's own. */
  frame?: Frame;
  /** The seat whose side the last frame shows. */
  side?: number;
  remark?: string;
  recorded?: boolean;
}

/** A person reads the game's own words for the ending. A pipe gets its name, as scripts have it. */
function resultLine(session: SessionEngine): string {
  const { game, log, score } = session, length = counted(log.steps, "step");
  if (!isDecided(log)) {
    return `Unfinished after ${length}${log.seats ? "." : `. Score so far: ${score}`}`;
  }
  if (process.stdout.isTTY) {
    const words = verdictAndReason(game, log) ?? endingWords(game, log.ending!);
    const result = log.seats ? words : `${sentence(words)} Score: ${score}`;
    return `${ink("bold", escapeControls(result))} (${length})`;
  }
  const verdict = verdictOf(log) ?? `Score: ${score}`;
  return escapeControls(`Game over! ${verdict} (${log.ending ?? log.stopped}, ${length})`);
}

function sentence(words: string): string {
  return /[.!?]$/.test(words) ? words : `${words}.`;
}

/** Prints lines of text, which a terminal gets wrapped at their words, and returns them. */
function say(lines: string[]): string[] {
  const columns = process.stdout.isTTY && process.stdout.columns;
  print(...columns ? lines.flatMap((line) => wrap(line, columns)) : lines);
  return lines;
}

/** Prints the last frame, and the score or the winner. Returns the lines under the frame. */
export function reportResult(
  session: SessionEngine,
  flags: { json?: boolean },
  { frame, side, remark, recorded = true }: Result = {},
): string[] {
  if (flags.json) {
    printJson(resultJson(session, recorded));
    return [];
  }
  const { log } = session, result = resultLine(session);
  const missesRank = !recorded && log.origin === "live" && isDecided(log);
  print(...spaced(cropped(frame ?? session.frame(side)), SPACED_ROWS));
  return say([
    remark ? `${sentence(result)} ${remark}` : result,
    ...missesRank ? [NOT_RECORDED] : [],
  ]);
}

/** Prints the standing, which it returns, and the commands to go on or to see the session again. */
export function reportStored(
  db: Database,
  session: SessionEngine,
  flags: PlayFlags,
  resumable: boolean,
): string[] {
  const standing = say(standingAfter(db, session).map(escapeControls));
  // A command is not wrapped, so that it can be copied whole.
  const wayOn = resumable && howToGoOn(db, session, flags);
  if (wayOn) print(wayOn);
  print(`Replay it: ${sessionCommand(flags, "replay", shortId(session.id))}`);
  return standing;
}

/** The command that continues a session, or else branches from it, or begins the next round. */
export function howToGoOn(
  db: Database,
  session: SessionEngine,
  flags: PlayFlags,
): string | undefined {
  const { log } = session, { id, game, player: name, city, ending } = log;
  const player = city === null ? name : { name, city };
  const verb = isBuiltIn(session.game) ? [game] : ["play", flags.game?.at(-1) ?? "MODULE"];
  const again = (...words: string[]): string =>
    escapeControls(commandLine(
      ...[...verb, ...words],
      ...city === null && name === playerName({}) ? [] : ["--player", fullName({ name, city })],
      ...flags.workLimit === false ? ["--no-work-limit"] : [],
      ...flags.db ? ["--db", flags.db] : [],
    ));
  const challenge = challengeOf(db, id);
  if (challenge) {
    if (!nextRound(db, challenge, { name, city: city! })) return;
    return `${ending === null ? "Continue it" : "Next round"}: ${
      again("--challenge", challenge.slug)
    }`;
  }
  if (isDecided(log)) return;
  const { seats = [] } = log, query = { game, seated: seats.length > 0 };
  // A script would begin again, so only a branch can give its seat to another.
  const isNext = [log, ...seats].every(({ origin }) => origin !== "script") &&
    log.origin === "live" &&
    unfinishedOf(db, player, query)[0]?.id === id;
  const programs = (flags.seat ?? []).flatMap((text) => {
    const seat = seats[parseInt(text)];
    return seat.origin === "bot" && !isBuiltInBot(session.game, seat) ? ["--seat", text] : [];
  });
  return `Continue it: ${
    isNext
      ? again("--continue", ...programs)
      : sessionCommand(flags, "resume", shortId(id), ...programs)
  }`;
}
