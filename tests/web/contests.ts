import { type Game, hasSeats } from "../../games/core/game.ts";
import { logBotFailure } from "../../replays/play/notes.ts";
import { pairings } from "../../replays/reports/tournament.ts";
import { SessionEngine } from "../../replays/session/engine.ts";
import { type Log, STEP_CAP } from "../../replays/session/log.ts";
import { createChallenge } from "../../replays/store/club/challenges.ts";
import { saveEntry, seedsOf } from "../../replays/store/contests/entries.ts";
import { countGames } from "../../replays/store/contests/games.ts";
import type { Database } from "../../replays/store/db/database.ts";
import { saveSession } from "../../replays/store/sessions/sessions.ts";
import { playRandomly } from "../sessions.ts";

export const NOTE = "a private note";
export const ERROR = "a private <b>error</b>";
export const LOG = "a private log";
export const TRIAL_ERROR = "a private <b>trial</b>";

interface Setup {
  rounds?: number;
  /** The entry that forfeits at its first turn after step 2. */
  fails?: string;
  leftOut?: string;
  maxSteps?: number;
  /** The note of each game's first step, by the name in its first seat. */
  notes?: Record<string, string>;
}

/** Stores an open contest whose entries have all played at random, without starting any bot. */
export function storeContest(
  db: Database,
  title: string,
  game: Game,
  names: string[],
  { rounds = 1, fails, leftOut, maxSteps = 300, notes = {} }: Setup = {},
) {
  const contest = createChallenge(db, title, game, { bots: true, rounds });
  const enter = (name: string, error: string | null) =>
    saveEntry(db, contest, { name, identity: name, source: "a private path", error });
  const entries = names.map((name) => enter(name, null));
  if (leftOut) enter(leftOut, TRIAL_ERROR);
  const lineups = hasSeats(game) ? pairings(names.length, 2) : names.map((_, i) => [i]);
  const seeds = seedsOf(db, contest), logs: Log[] = [];
  db.transaction(() => {
    for (const seed of seeds) {
      for (const lineup of lineups) {
        const seats = lineup.map((i) => ({ origin: "bot" as const, player: names[i], city: null }));
        const session = new SessionEngine(game, { ...seats[0], seed, ...seats[1] && { seats } });
        const seat = seats.findIndex(({ player }) => player === fails);
        const { log } = playRandomly(session, seat < 0 ? maxSteps : 2);
        log.notes = [[1, { note: notes[log.player] ?? NOTE }]];
        if (seat >= 0) {
          while ((session.ask.seat ?? 0) !== seat) playRandomly(session, session.steps + 1);
          logBotFailure(session, { input: "oops", message: ERROR, trace: LOG });
          session.forfeit("bot_illegal");
        } else if (log.ending === null) session.stop(STEP_CAP);
        saveSession(db, game, log);
        countGames(db, contest, [{
          lineup: lineup.map((i) => entries[i]),
          session: log.id,
          score: log.score ?? 0,
          ending: log.ending ?? log.stopped!,
          scores: log.scores,
          failure: seat < 0 ? undefined : { seat },
        }]);
        logs.push(log);
      }
    }
  });
  return { contest, seeds, logs };
}
