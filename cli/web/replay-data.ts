// Packs a session for the viewer, leaving out what a sealed one must not show.

import { gzipSync } from "node:zlib";
import type { Ask } from "../../games/core/ask.ts";
import { type Game, gameWithRules, type Outcome, type Run } from "../../games/core/game.ts";
import { escapeControls } from "../../replays/screen/escape.ts";
import {
  listAsks,
  packAsks,
  packFrames,
  renderRange,
  renderSteps,
  STEPS_PER_FETCH,
} from "../../replays/screen/rendered-frames.ts";
import { Cursor } from "../../replays/session/cursor.ts";
import type { Header } from "../../replays/session/header.ts";
import { canContinue, type InputRow, type Log } from "../../replays/session/log.ts";
import { seatNames } from "../../replays/session/seats.ts";
import { throwIfMismatch, verifyInBatches } from "../../replays/session/verify.ts";
import type { Work } from "../../replays/session/work.ts";
import type { GameEntry } from "./registry.ts";
import type { ReplayData } from "./replay-protocol.ts";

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
  const names = seatNames(seats).map(escapeControls);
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
        view(_seat, forfeit): unknown {
          const view = run.view(undefined, forfeit);
          return game.withNames ? game.withNames(view, names) : view;
        },
        checkpoint: () => ({}),
      };
    },
  };
}

/** Returns the inputs to use with {@link spectated}. In a match, their text is blanked out. */
export function spectatedInputs({ seats }: Header, inputs: InputRow[]): InputRow[] {
  return seats ? inputs.map(([step, , ms]) => [step, "", ms]) : inputs;
}

/**
 * Returns a session's {@link ReplayData} without its frames. If it needs frames, also returns the
 * game that renders them.
 */
function withoutFrames(
  { game: latest, runsInBrowser }: GameEntry,
  log: Log,
  sealed: boolean,
): { replay: ReplayData; renderer?: Game } {
  const game = gameWithRules(latest, log.rules);
  const replay: ReplayData = { log: inputsOnly(log), sealed };
  if (sealed) {
    Object.assign(replay.log, {
      seed: 0,
      seats: undefined,
      inputs: spectatedInputs(log, log.inputs),
    });
    return { replay, renderer: spectated(game, log) };
  }
  if (runsInBrowser) return { replay };
  Object.assign(replay.log, { draws: log.draws, checkpoints: log.checkpoints });
  return { replay, renderer: game };
}

function compress(replay: ReplayData): string {
  return gzipSync(JSON.stringify(replay)).toString("base64");
}

/**
 * Returns a verified session's {@link ReplayData} as JSON, gzipped and encoded in base 64. It has
 * all the frames that it needs, for a page with no server.
 */
export function packReplayData(entry: GameEntry, log: Log, sealed: boolean): string {
  const { replay, renderer } = withoutFrames(entry, log, sealed);
  if (renderer) {
    replay.rendered = packFrames(0, renderSteps(new Cursor(renderer, log), 0, log.steps));
  }
  return compress(replay);
}

/**
 * Like {@link packReplayData}, for a server's page, which gets only the frames that it opens at: the
 * last ones of a session in play, and otherwise the first. Throws unless the session verifies.
 */
export function* packServedReplay(entry: GameEntry, log: Log, sealed: boolean): Work<string> {
  throwIfMismatch(yield* verifyInBatches(gameWithRules(entry.game, log.rules), log));
  const { replay, renderer } = withoutFrames(entry, log, sealed);
  if (renderer) {
    const cursor = new Cursor(renderer, log);
    const first = canContinue(log) ? Math.max(0, log.steps + 1 - STEPS_PER_FETCH) : 0;
    const last = Math.min(first + STEPS_PER_FETCH - 1, log.steps);
    const asks: string[] = [];
    yield* listAsks(cursor, asks, log.steps);
    replay.asks = packAsks(asks);
    replay.rendered = packFrames(first, yield* renderRange(cursor, first, last));
  }
  return compress(replay);
}
