// Packs a session for the viewer, leaving out what a sealed one must not show.

import { gzipSync } from "node:zlib";
import type { Ask } from "../../games/core/ask.ts";
import { type Game, type Outcome, type Run, versionOf } from "../../games/core/game.ts";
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
import { canContinue, hasCrashed, type InputRow, type Log } from "../../replays/session/log.ts";
import { differenceText, replayable } from "../../replays/session/replayable.ts";
import { seatNames } from "../../replays/session/seats.ts";
import { verifyInBatches } from "../../replays/session/verify.ts";
import { runToEnd, type Work } from "../../replays/session/work.ts";
import { withPublicError } from "./public-error.ts";
import type { GameEntry } from "./registry.ts";
import type { ReplayData } from "./replay-protocol.ts";

/**
 * Returns a copy of `log` without the fields that only the database has, without the draws and
 * checkpoints, which the receiver can recompute, and without the notes, which may be secret.
 */
export function inputsOnly(log: Log): Log {
  const { unranked: _, imported: __, ...plain } = log as Log & Record<string, unknown>;
  return { ...plain, draws: [], checkpoints: [], notes: undefined };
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
 * Returns the version of the game that replays a session: that of its rules, or else the latest.
 */
export function replayGame(latest: Game, { rules }: Header): Game {
  return versionOf(latest, rules) ?? latest;
}

/** A session's {@link ReplayData} without its frames. If it needs some, `cursor` renders them. */
interface Unrendered {
  replay: ReplayData;
  cursor?: Cursor;
}

/** Verifies a session, and returns as much of it as the game still plays and the page may have. */
function* withoutFrames(entry: GameEntry, whole: Log, sealed: boolean): Work<Unrendered> {
  const game = replayGame(entry.game, whole);
  const { log, mismatch } = replayable(game, whole, yield* verifyInBatches(game, whole));
  const shown = hasCrashed(log) ? withPublicError(log, entry.runsInBrowser) : log;
  const replay: ReplayData = { log: { ...inputsOnly(shown), rules: game.rules }, sealed };
  if (mismatch) {
    // The values that differ may be draws, and an error may quote a game's private code.
    const isSecret = sealed || (mismatch.field === "game" && !entry.runsInBrowser);
    const text = isSecret ? "It does not verify from here on." : differenceText(mismatch);
    replay.mismatch = { mark: "differs", lines: [text] };
  }
  if (sealed) {
    const inputs = spectatedInputs(log, log.inputs);
    Object.assign(replay.log, { seed: 0, seats: undefined, error: undefined, inputs });
  } else replay.log.notes = log.notes;

  if (log.error?.source === "start" || (mismatch?.field === "game" && mismatch.step === 0)) {
    const ask: Ask = { id: "", prompt: "", seat: 0, kind: "text", candidates: [] };
    const rendered = packFrames(0, [{ ask, frame: [] }]);
    return { replay: { ...replay, rendered, isUnstarted: true } };
  }
  if (sealed) return { replay, cursor: new Cursor(spectated(game, log), log) };
  if (entry.runsInBrowser) return { replay };
  Object.assign(replay.log, { draws: log.draws, checkpoints: log.checkpoints });
  return { replay, cursor: new Cursor(game, log) };
}

function compress(replay: ReplayData): string {
  return gzipSync(JSON.stringify(replay)).toString("base64");
}

/**
 * Returns a session's {@link ReplayData} as JSON, gzipped and encoded in base 64. It has all the
 * frames that it needs, for a page with no server.
 */
export function packReplayData(entry: GameEntry, log: Log, sealed: boolean): string {
  const { replay, cursor } = runToEnd(withoutFrames(entry, log, sealed));
  if (cursor) replay.rendered = packFrames(0, renderSteps(cursor, 0, cursor.log.steps));
  return compress(replay);
}

/**
 * Like {@link packReplayData}, for a server's page, which gets only the frames that it opens at:
 * the last ones of a session in play, and otherwise the first.
 */
export function* packServedReplay(entry: GameEntry, log: Log, sealed: boolean): Work<string> {
  const { replay, cursor } = yield* withoutFrames(entry, log, sealed);
  if (cursor) {
    const { steps } = cursor.log;
    const isLive = canContinue(log) && !replay.mismatch;
    const first = isLive ? Math.max(0, steps + 1 - STEPS_PER_FETCH) : 0;
    const last = Math.min(first + STEPS_PER_FETCH - 1, steps);
    const asks: string[] = [];
    yield* listAsks(cursor, asks, steps);
    replay.asks = packAsks(asks);
    replay.rendered = packFrames(first, yield* renderRange(cursor, first, last));
  }
  return compress(replay);
}
