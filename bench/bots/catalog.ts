import { builtInGame } from "../../games/catalog.ts";
import type { Game } from "../../games/game.ts";
import type { Bot } from "../bot.ts";
import * as flappy from "./flappy.ts";
import * as fury from "./fury.ts";
import * as oregon from "./oregon.ts";
import { random } from "./random.ts";

const BOTS = {
  flappy: { simple: flappy.simple, best: flappy.best },
  fury: { best: fury.best },
  oregon: { best: oregon.best },
} as Record<string, Record<string, Bot>>;

/** The bots that come with reprise and can play `game`, by name. */
export function builtInBots(game: Game): ReadonlyMap<string, Bot> {
  const own = builtInGame(game.id) ? BOTS[game.id] : {};
  return new Map(Object.entries({ random, ...own }));
}
