// Plays random games of Connect Four in reprise's engine and in boardgame.io's client, by turns,
// and prints each one's moves a second. Both check every move, keep a log of the moves in memory,
// and give the mover a view. boardgame.io runs as in production, with no debug panel and no undo.

import assert from "node:assert/strict";
import definition from "../../docs/examples/connect-four.ts";
import { completeGame } from "../../games/core/definition.ts";
import { type Rng, SeededRng } from "../../games/core/rng.ts";
import { SessionEngine } from "../../replays/session/engine.ts";

/**
 * Imported by a variable, so that `deno check` neither downloads it nor adds it to the lock file.
 */
const CLIENT = "npm:boardgame.io@0.50.2/dist/cjs/client.js";
const ROUNDS = 7, ROUND_MS = 1000, COMPARED_GAMES = 100;
const WIDTH = 7, HEIGHT = 6;

/** Each column's discs from the bottom up, as in the example. */
type Columns = string[];
/** Plays the game of a seed. `winner` is a seat, or null for a draw. */
type Play = (seed: number) => { columns: Columns; winner: number | null };

function randomColumn(columns: Columns, rng: Rng): number {
  const open = columns.flatMap((column, x) => column.length < HEIGHT ? x : []);
  return open[rng.int("column", 0, open.length - 1)];
}

const game = completeGame(definition);
const bot = { origin: "bot", player: "random", city: null } as const;

const playOurs: Play = (seed) => {
  const rng = new SeededRng(seed);
  const session = new SessionEngine(game, { ...bot, seed, seats: [bot, bot] });
  while (!session.outcome) {
    assert(!session.answer(randomColumn(session.view(session.ask.seat).columns, rng) + 1));
  }
  const winner = session.outcome.scores!.indexOf(1);
  return { columns: session.view().columns, winner: winner < 0 ? null : winner };
};

/** Whether the top disc of column `x` lies in a line of four. */
function hasFour(columns: Columns, x: number): boolean {
  const y = columns[x].length - 1;
  function countAlong(dx: number, dy: number): number {
    let count = 0;
    while (columns[x + (count + 1) * dx]?.[y + (count + 1) * dy] === columns[x][y]) count++;
    return count;
  }
  return [[1, 0], [0, 1], [1, 1], [1, -1]]
    .some(([dx, dy]) => countAlong(dx, dy) + countAlong(-dx, -dy) >= 3);
}

interface PeerState {
  G: { columns: Columns; winner: number | null };
  ctx: { currentPlayer: string };
}

const { Client } = (await import(CLIENT)).default;
// One client is reset for each game, which costs less than making a new one.
const client = Client({
  debug: false,
  numPlayers: 2,
  game: {
    disableUndo: true,
    setup: () => ({ columns: Array(WIDTH).fill(""), winner: null }),
    turn: { minMoves: 1, maxMoves: 1 },
    moves: {
      drop({ G, ctx }: PeerState, x: number): string | undefined {
        if (!(G.columns[x]?.length < HEIGHT)) return "INVALID_MOVE";
        G.columns[x] += ctx.currentPlayer;
        if (hasFour(G.columns, x)) G.winner = Number(ctx.currentPlayer);
      },
    },
    endIf: ({ G }: PeerState) =>
      G.winner !== null || G.columns.every((column) => column.length === HEIGHT),
  },
});
client.start();

const playTheirs: Play = (seed) => {
  const rng = new SeededRng(seed);
  client.reset();
  let state = client.getState();
  for (; !state.ctx.gameover; state = client.getState()) {
    client.moves.drop(randomColumn(state.G.columns, rng));
  }
  return state.G;
};

function movesPerSecond(play: Play): number {
  const start = performance.now();
  let moves = 0;
  for (let seed = 1; performance.now() - start < ROUND_MS; seed++) {
    moves += play(seed).columns.join("").length;
  }
  return moves / (performance.now() - start) * 1000;
}

// The two must play the same games, or the comparison would mean nothing.
for (let seed = 1; seed <= COMPARED_GAMES; seed++) {
  assert.deepEqual(playTheirs(seed), playOurs(seed));
}
const plays = [playOurs, playTheirs];
// The first round is a warm-up.
const [, ...rounds] = Array.from({ length: ROUNDS + 1 }, () => plays.map(movesPerSecond));
console.error(JSON.stringify(plays.map((_, i) => rounds.map((round) => round[i]))));
