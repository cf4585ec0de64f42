// Plays the benchmark's games in advance, and checks timed games against those known results.

import type { Bot } from "../../games/core/bot.ts";
import { InputError } from "../../games/core/errors.ts";
import type { Game } from "../../games/core/game.ts";
import { BotDriver } from "../../replays/play/bot.ts";
import { playOn } from "../../replays/play/loop.ts";
import { Painter } from "../../replays/screen/painter.ts";
import { inputsOf } from "../../replays/session/cursor.ts";
import { SessionEngine } from "../../replays/session/engine.ts";

const MAX_GAME_STEPS = 10_000;
/** The frames that are timed are the coloured ones, which a player gets. */
const IN_A_TERMINAL = {};

/** The state in which a game finishes. */
export interface FinalState {
  steps: number;
  ending: string | null;
  score: number | null;
  checkpoint: Record<string, number>;
}

/** A game that a bot has played: its inputs, and the results that replaying them must give. */
export interface PreparedGame {
  seed: number;
  inputs: string[];
  result: FinalState;
  /** The number of rows in the game's log. */
  rows: number;
  /** The number of bytes written to paint all the game's frames. */
  bytes: number;
}

export function start(game: Game, options: unknown, seed: number, rows: boolean): SessionEngine {
  return new SessionEngine(game, { origin: "bot", player: "bench", options, seed, epochMs: 0 }, {
    rows,
  });
}

export async function prepare(
  game: Game,
  options: unknown,
  bot: Bot,
  seed: number,
): Promise<PreparedGame> {
  const session = start(game, options, seed, true);
  await playOn(session, new BotDriver(session, bot), { maxSteps: MAX_GAME_STEPS });
  const inputs = [...inputsOf(game, session.log)];
  const bytes = paint(start(game, options, seed, false), inputs);
  return { seed, inputs, result: finalStateOf(session), rows: rowsIn(session), bytes };
}

/** Plays `inputs`, paints every frame, and returns the number of bytes. */
export function paint(session: SessionEngine, inputs: string[]): number {
  const painter = new Painter(80, true);
  const encoder = new TextEncoder();
  let bytes = 0;
  for (const input of inputs) {
    session.answer(input);
    const frame = session.frame(undefined, undefined, false, IN_A_TERMINAL);
    bytes += encoder.encode(painter.paint(frame)).length;
  }
  return bytes;
}

export function finalStateOf(session: SessionEngine): FinalState {
  const { steps, ending, score } = session.log;
  return { steps, ending, score, checkpoint: session.checkpoint() };
}

export function rowsIn({ log }: SessionEngine): number {
  return log.inputs.length + log.draws.length + log.checkpoints.length;
}

/** Throws unless a value from a timed game equals the value from the prepared game. */
export function expect(what: string, found: unknown, known: unknown): void {
  if (Object.is(found, known)) return;
  throw new InputError(`a timed game went wrong: its ${what} is ${found}, not ${known}`);
}

export function expectResult(found: FinalState, known: FinalState): void {
  expect("number of steps", found.steps, known.steps);
  expect("ending", found.ending, known.ending);
  expect("score", found.score, known.score);
  for (const name in known.checkpoint) expect(name, found.checkpoint[name], known.checkpoint[name]);
}
