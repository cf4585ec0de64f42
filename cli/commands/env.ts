import { Console } from "node:console";
import process from "node:process";
import { Environment } from "../../bench/env/environment.ts";
import { EpisodeStore } from "../../bench/env/episode-store.ts";
import { serveVector } from "../../bench/env/messages.ts";
import type { EnvConfig } from "../../bench/env/setup.ts";
import { Vector } from "../../bench/env/vector.ts";
import { loadGame } from "../../bench/load-game.ts";
import { InputError, withErrorPlace } from "../../games/core/errors.ts";
import type { Game } from "../../games/core/game.ts";
import { toJson } from "../../replays/formats/json.ts";
import { lines, megabytes } from "../../replays/formats/lines.ts";
import { DEFAULT_MAX_STEPS } from "../../replays/play/defaults.ts";
import { escapeControls } from "../../replays/screen/escape.ts";
import { readName } from "../../replays/session/names.ts";
import { text } from "../flags/agent.ts";
import {
  type CommandDefinition,
  defineCommand,
  flag,
  type FlagValues,
  toggle,
} from "../flags/declare.ts";
import { repeated, wholeNumber } from "../flags/parsers.ts";
import { db, GAME_ARGUMENT, maxStepsFlag, noWorkLimit, reaction, set } from "../flags/shared.ts";
import { openDatabase } from "../lookup/database.ts";
import { withSettings } from "../lookup/games.ts";
import { interrupted } from "../process/interrupt.ts";
import { printNote, write } from "../process/output.ts";

const MAX_ENVS = 65_536;
/** Far more than is kept of a note, so that a long one is cut and does not end the command. */
const MAX_LINE = megabytes(64);

const FLAGS = {
  envs: flag("--envs <n>", "step this many games at once, in binary", wholeNumber(1, MAX_ENVS)),
  record: toggle("--record", "store each episode"),
  player: flag(
    "--player <name>",
    "the name to store episodes under (default: env); repeat it to name each seat",
    repeated,
  ),
  text,
  set,
  maxSteps: maxStepsFlag("truncate an episode after this many steps").default(DEFAULT_MAX_STEPS),
  reaction,
  workLimit: noWorkLimit,
  db,
  json: toggle("--json", "report a failure to start as JSON too"),
};
type Flags = FlagValues<typeof FLAGS>;

export const command: CommandDefinition = defineCommand({
  arguments: [GAME_ARGUMENT],
  flags: FLAGS,
  run,
});

async function run(flags: Flags, name: string): Promise<void> {
  // Send a game's console output to standard error, because standard output carries the replies.
  Object.assign(console, new Console(process.stderr));
  const game = await loadGame(name);
  const players = flags.player && readPlayers(game, flags.player);
  const options = withSettings(game, flags);
  using db = flags.record ? await openDatabase(flags, "write") : undefined;
  using episodes = db && new EpisodeStore(db, game);
  const setup: EnvConfig = {
    game,
    options,
    maxSteps: flags.maxSteps,
    reactionMs: flags.reaction,
    players,
    text: flags.text,
    store: episodes?.store.bind(episodes),
    storeSoFar: episodes?.storeSoFar.bind(episodes),
  };
  await (flags.envs ? answerInBinary(setup, flags.envs) : answerLines(setup));
}

function readPlayers({ id, seats = 1 }: Game, names: string[]): string[] {
  if (names.length > 1 && names.length !== seats) {
    const takes = seats > 1 ? `once, or once for each of its ${seats} seats` : "once";
    throw new InputError(`${id} takes --player ${takes}, not ${names.length} times`);
  }
  return names.map((name) => withErrorPlace("--player", () => readName(name)));
}

async function answerLines(setup: EnvConfig): Promise<void> {
  const environment = new Environment(setup, (warning) => printNote(escapeControls(warning)));
  if (Deno.stdin.isTerminal()) {
    printNote(
      'Send {"op": "reset"}, then {"op": "step", "input": "..."}, one a line. Ctrl-D ends.',
    );
  }
  try {
    for await (const line of lines("standard input", Deno.stdin.readable, Infinity, MAX_LINE)) {
      if (line.trim()) await write(process.stdout, `${toJson(await environment.answer(line))}\n`);
      if (interrupted.aborted) return;
    }
  } finally {
    environment.close();
  }
}

async function answerInBinary(setup: EnvConfig, envs: number): Promise<void> {
  const vector = new Vector(setup, envs);
  const { size, actions, seats } = vector;
  if (Deno.stdin.isTerminal() || Deno.stdout.isTerminal()) {
    throw new InputError("--envs talks to a program in binary; without it, you can type JSON");
  }
  const instructions = setup.text ? setup.game.instructions : undefined;
  const greeting = { game: setup.game.id, envs, size, actions, seats, instructions };
  await write(process.stdout, `${toJson(greeting)}\n`);
  try {
    serveVector(vector, {
      readSync: (into) => Deno.stdin.readSync(into),
      writeSync: (bytes) => Deno.stdout.writeSync(bytes),
    });
  } finally {
    vector.close();
  }
}
