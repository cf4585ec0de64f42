// A bot that looks one move ahead. It sees only the view, as a player does.

import { type Bot, shuffle } from "reprise";
import { chase, countAt, distance, moved, type View } from "./game.ts";

/** Returns how good a move is. It is best to wreck robots, and next best to stay near a pit. */
function worth({ you, robots, pits }: View, move: string): number {
  if (move === "jump") return -100;
  const to = moved(you, move);
  const after = chase(robots, to);
  if (countAt(to, after)) return -200;
  const wrecked = after.filter((robot) => countAt(robot, [...after, ...pits]) > 1);
  return 10 * wrecked.length - Math.min(...pits.map((pit) => distance(pit, to)));
}

const bot: Bot<View> = (rng) => (view, ask) => {
  const moves = shuffle(rng, "ties", ask.kind === "choice" ? ask.choices : []);
  return moves.sort((a, b) => worth(view, b) - worth(view, a))[0];
};

export default bot;
