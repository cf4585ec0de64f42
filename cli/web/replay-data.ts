// What of a stored session may be sent to a page.

import { gzipSync } from "node:zlib";
import type { Ask } from "../../games/core/ask.ts";
import { type Game, type Outcome, type Run, underRules } from "../../games/core/game.ts";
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

/** Whether a game begins with a tick. A page runs such a game itself, and so knows its seed. */
export function isRealTime(game: Game, header: Header): boolean {
  return new SessionEngine(underRules(game, header.rules), header, { rows: false }).ask.kind ===
    "tick";
}

/**
 * An unfinished game of prompts keeps its seed, draws and checkpoints to itself. A round of a
 * challenge is withheld whole while that is open, and has nothing to keep afterwards.
 */
export function isSealed(db: Database, game: Game, session: Summary): boolean {
  return !isDecided(session) && !isRealTime(game, session) && !challengeOf(db, session.id);
}

/** Why not even a session's pictures may be shown yet, as a sentence, if that is so. */
export function whyWithheld(db: Database, game: Game, session: Summary): string | undefined {
  if (isSecret(db, session)) return "This game is secret until its challenge closes.";
  // A branch has its parent's seed, so its pictures would give the parent's secrets away.
  if (sharesOpenSeed(db, session) && !isRealTime(game, session)) {
    return "This game branched from one that is still being played, and is secret until that ends.";
  }
}

/** Only what a recording holds, less what the page can make again. */
export function inputsOnly(log: Log): Log {
  const { unranked: _, imported: __, ...plain } = log as Log & Record<string, unknown>;
  return { ...plain, draws: [], checkpoints: [] };
}

/**
 * A match as a spectator may follow it: a game for one, whose asks say only whose turn it is. What a
 * seat is asked and what it answers are its own, as they may tell where it hides.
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

/** The inputs that go with {@link spectated}. */
export function spectatedInputs({ seats }: Header, inputs: InputRow[]): InputRow[] {
  return seats ? inputs.map(([step, , ms]) => [step, "", ms]) : inputs;
}

/** The replay of a session that verifies, packed for a page. */
export function packReplayData(
  { game: latest, inPage }: GameEntry,
  log: Log,
  sealed: boolean,
): string {
  const game = underRules(latest, log.rules), replay: ReplayData = { log: inputsOnly(log), sealed };
  if (sealed) {
    replay.rendered = renderFrames(new Cursor(spectated(game, log), log), 0);
    Object.assign(replay.log, {
      seed: 0,
      seats: undefined,
      inputs: spectatedInputs(log, log.inputs),
    });
  } else if (!inPage) {
    replay.rendered = renderFrames(new Cursor(game, log), 0);
    Object.assign(replay.log, { draws: log.draws, checkpoints: log.checkpoints });
  }
  return gzipSync(JSON.stringify(replay)).toString("base64");
}
