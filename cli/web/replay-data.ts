// Decides which parts of a stored session may be sent to a page, and packs them for the viewer.

import { gzipSync } from "node:zlib";
import type { Ask } from "../../games/core/ask.ts";
import { type Game, gameWithRules, type Outcome, type Run } from "../../games/core/game.ts";
import { renderFrames } from "../../replays/screen/rendered-frames.ts";
import { Cursor } from "../../replays/session/cursor.ts";
import { SessionEngine } from "../../replays/session/engine.ts";
import type { Header } from "../../replays/session/header.ts";
import { type InputRow, isDecided, type Log, type Summary } from "../../replays/session/log.ts";
import { seatNames } from "../../replays/session/seats.ts";
import { challengeOf, isSecret } from "../../replays/store/club/challenges.ts";
import type { Database } from "../../replays/store/db/database.ts";
import { sharesOpenSeed } from "../../replays/store/sessions/watchable.ts";
import type { ReplayData } from "./protocol.ts";
import type { GameEntry } from "./registry.ts";

/**
 * Returns whether the first ask is a tick. A page runs such a game itself, so it knows the seed.
 */
export function isRealTime(game: Game, header: Header): boolean {
  return new SessionEngine(gameWithRules(game, header.rules), header, { rows: false }).ask.kind ===
    "tick";
}

/**
 * Returns whether a session's seed, draws and checkpoints must be withheld, which is so while a
 * game of prompts is unfinished. A challenge's round is never sealed: {@link whyWithheld} hides all
 * of it while the challenge is open, and it has no secrets afterwards.
 */
export function isSealed(db: Database, game: Game, session: Summary): boolean {
  return !isDecided(session) && !isRealTime(game, session) && !challengeOf(db, session.id);
}

/**
 * Returns a sentence that says why a session cannot be shown at all yet, or undefined if it can.
 */
export function whyWithheld(db: Database, game: Game, session: Summary): string | undefined {
  if (isSecret(db, session)) return "This game is secret until its challenge closes.";
  // A branch has its parent's seed, so its frames would reveal the parent's secrets.
  if (sharesOpenSeed(db, session) && !isRealTime(game, session)) {
    return "This game branched from one that is still being played, and is secret until that ends.";
  }
}

/**
 * Returns a copy of `log` without the fields that only the database has, and without the draws and
 * checkpoints, which the receiver can recompute.
 */
export function inputsOnly(log: Log): Log {
  const { unranked: _, imported: __, ...plain } = log as Log & Record<string, unknown>;
  return { ...plain, draws: [], checkpoints: [] };
}

/**
 * Wraps a match's game as a single-player game for spectators, whose asks say only whose turn it
 * is. A seat's real asks and answers are private, as they may reveal hidden state such as its
 * position. Returns `game` itself if the session has no seats.
 */
export function spectated(game: Game, { seats }: Header): Game {
  if (!seats) return game;
  const names = seatNames(seats);
  return {
    id: game.id,
    rules: game.rules,
    options: (given) => game.options(given),
    render: (view) => game.render(view),
    renderNarrow: game.renderNarrow?.bind(game),
    start(options, world): Run {
      const run = game.start(options, world);
      return {
        get ask(): Ask {
          const prompt = `It is ${names[run.ask.seat!]}'s turn.`;
          return { id: "turn", prompt, kind: "text", candidates: [] };
        },
        get outcome(): Outcome | undefined {
          return run.outcome;
        },
        step: (input) => run.step(input),
        view: () => run.view(),
        checkpoint: () => ({}),
      };
    },
  };
}

/** Returns the inputs to use with {@link spectated}. In a match, their text is blanked out. */
export function spectatedInputs({ seats }: Header, inputs: InputRow[]): InputRow[] {
  return seats ? inputs.map(([step, , ms]) => [step, "", ms]) : inputs;
}

/** Returns a verified session's {@link ReplayData} as JSON, gzipped and encoded in base 64. */
export function packReplayData(
  { game: latest, runsInBrowser }: GameEntry,
  log: Log,
  sealed: boolean,
): string {
  const game = gameWithRules(latest, log.rules);
  const replay: ReplayData = { log: inputsOnly(log), sealed };
  if (sealed) {
    replay.rendered = renderFrames(new Cursor(spectated(game, log), log), 0);
    Object.assign(replay.log, {
      seed: 0,
      seats: undefined,
      inputs: spectatedInputs(log, log.inputs),
    });
  } else if (!runsInBrowser) {
    replay.rendered = renderFrames(new Cursor(game, log), 0);
    Object.assign(replay.log, { draws: log.draws, checkpoints: log.checkpoints });
  }
  return gzipSync(JSON.stringify(replay)).toString("base64");
}
