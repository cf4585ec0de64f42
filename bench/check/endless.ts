// How the process that examines a game helps to catch an endless loop. supervisor.ts is the other end.

import { writeFileSync } from "node:fs";
import { InputError, quote } from "../../games/core/errors.ts";
import type { Game } from "../../games/core/game.ts";
import type { Rng } from "../../games/core/rng.ts";
import { workLimit } from "../../games/core/work-limit.ts";
import type { Header } from "../../replays/session/header.ts";
import type { Verdict } from "./fuzz.ts";

/** What the supervisor is told. Any news at all shows that the game is not stuck. */
export type News =
  | { alive: true }
  | { loaded: true }
  /** The games so far, the one to come included, and the answers of those before it. */
  | { games: number; steps: number }
  /** A game begins. */
  | { header: Header }
  /** An answer is about to be played. Two workers may tell of the same one. */
  | { index: number; text: string; step: number }
  | { verdict: Verdict }
  | { error: string };

/** Sets a line of news apart from what a game prints. */
export const NEWS_MARK = "\x1e";
const BEAT_MS = 100;
/** Taken before any trap is set on it. */
const now = performance.now.bind(performance);
let told = now();

export const progress = {
  /** Whether this thread has a supervisor, which reads standard output. */
  watched: false,
  tell(news: News): void {
    if (!this.watched) return;
    // The write must be over before the game's code runs, which may never give control back.
    writeFileSync(1, `${NEWS_MARK}${JSON.stringify(news)}\n`);
    told = now();
  },
  beat(): void {
    if (this.watched && now() - told > BEAT_MS) this.tell({ alive: true });
  },
};

const MAX_DRAWS = 2_000_000;

export class Endless extends InputError {}

/**
 * `game`, made to throw when `draws.count` grows too large. Each draw is logged, so a loop that
 * draws would fill the memory before its time was up.
 */
export function limitDraws(game: Game, draws: { count: number }): Game {
  if (!workLimit.on) return game;
  const start: Game["start"] = (options, world) => {
    const int: Rng["int"] = (label, min, max) => {
      if (++draws.count <= MAX_DRAWS) return world.rng.int(label, min, max);
      throw new Endless(
        `the game keeps drawing ${quote(label)}: ${MAX_DRAWS / 1e6} million draws in one step`,
      );
    };
    return game.start(options, { ...world, rng: { int } });
  };
  const options: Game["options"] = (given) => game.options(given);
  const render: Game["render"] = (view) => game.render(view);
  return { id: game.id, rules: game.rules, seats: game.seats, options, start, render };
}
