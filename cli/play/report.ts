import { type Frame, ink } from "../../games/frame.ts";
import { isBuiltIn } from "../../replays/find-game.ts";
import { isDecided, type Log, shortId } from "../../replays/log.ts";
import { fullName, playerKey } from "../../replays/names.ts";
import { inert } from "../../replays/screen/inert.ts";
import { isBuiltInBot, registeredIn, verdictOf } from "../../replays/seats.ts";
import type { Session } from "../../replays/session.ts";
import { attemptsAt, challengeTable, nextRound } from "../../replays/store/attempts.ts";
import { type Challenge, challengeOf } from "../../replays/store/challenges.ts";
import type { Database } from "../../replays/store/database.ts";
import { UNRANKED, whyUnranked } from "../../replays/store/ranking.ts";
import defer * as rated from "../../replays/store/ratings.ts";
import { highScores } from "../../replays/store/scores.ts";
import { unfinishedOf } from "../../replays/store/unfinished.ts";
import { commandLine, sessionCommand } from "../command-line.ts";
import type { Flags } from "../flags.ts";
import { counted, print, printJson } from "../output.ts";
import { cropped } from "../table.ts";
import { spaced } from "../terminal/prompt.ts";
import { playerName } from "./setup.ts";

/** What 24 rows leave for a frame, over three lines of report and the shell's prompt. */
const SPACED_ROWS = 20;

/** What `--json` prints for a play, a replay or a resume. An unrecorded session has no id. */
export function resultJson({ log }: Session, recorded: boolean): Record<string, unknown> {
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

function resultLine(session: Session): string {
  const { log } = session, length = counted(log.steps, "step");
  if (!isDecided(log)) {
    return `Unfinished after ${length}${log.seats ? "." : `. Score so far: ${session.score}`}`;
  }
  const verdict = inert(verdictOf(log) ?? `Score: ${session.score}`);
  return `${ink("bold", `Game over! ${verdict}`)} (${
    inert(log.ending ?? log.stopped!)
  }, ${length})`;
}

/** The last frame, and the score or the winner. */
export function reportResult(
  session: Session,
  flags: Flags,
  { frame, side, remark, recorded = true }: Result = {},
): void {
  if (flags.json) return printJson(resultJson(session, recorded));
  const result = resultLine(session);
  print(
    ...spaced(cropped(frame ?? session.frame(side)), SPACED_ROWS),
    remark ? `${result}. ${remark}` : result,
  );
}

/** The best score so far or the place in a challenge, and how to go on or see the session again. */
export function reportStored(
  db: Database,
  session: Session,
  flags: Flags,
  resumable: boolean,
): void {
  const { game, log } = session, challenge = challengeOf(db, log.id);
  const unranked = whyUnranked(game, log);
  if (challenge) print(inert(attemptVerdict(db, challenge, log)));
  else if (log.seats) {
    if (isDecided(log) && !unranked) print(inert(ratingsAfter(db, log)));
  } else if (log.ending !== null) {
    const [best] = highScores(db, log.game, { all: unranked !== null, limit: 1 });
    if (best) {
      const holder = best.session === log.id ? "this game" : `by ${inert(best.name)}`;
      const kind = game.league ? " in one battle" : "";
      const caveat = unranked ? ` Unranked: ${UNRANKED[unranked]}.` : "";
      print(`Best so far${kind}: ${best.score} (${holder}).${caveat}`);
    }
  }
  const wayOn = resumable && howToGoOn(db, session, flags);
  if (wayOn) print(wayOn);
  print(`Replay it: ${sessionCommand(flags, "replay", shortId(log.id))}`);
}

function ratingsAfter(db: Database, log: Log): string {
  const table = rated.ratings(db, log.game);
  const each = registeredIn(log).map((player) => `${player.name} ${rated.ratingIn(table, player)}`);
  return `Ratings now: ${each.join(", ")}.`;
}

/** Where an attempt leaves its player in the challenge. */
export function attemptVerdict(db: Database, challenge: Challenge, log: Log): string {
  const attempt = attemptsAt(db, challenge).find(({ session }) => session === log.id)!;
  const { score, rank } = challengeTable(db, [challenge])
    .find((total) => playerKey(total) === playerKey(attempt))!;
  const round = `${challenge.name}, round ${attempt.round} of ${challenge.rounds}`;
  if (attempt.score !== null) return `${round}. Your total is ${score}, which is rank ${rank}.`;
  return `${round}. ${
    challenge.open ? "It counts once it ends" : "It has closed, so this does not count"
  }.`;
}

/** The command that continues a session, or else branches from it, or begins the next round. */
export function howToGoOn(db: Database, session: Session, flags: Flags): string | undefined {
  const { log } = session, { id, game, player: name, city, ending } = log;
  const player = city === null ? name : { name, city };
  const verb = isBuiltIn(session.game) ? [game] : ["play", flags.game?.at(-1) ?? "MODULE"];
  const again = (...words: string[]): string =>
    inert(commandLine(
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
