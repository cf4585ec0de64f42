import { Console } from "node:console";
import process from "node:process";
import { Environment } from "../../bench/env/environment.ts";
import { serveVector } from "../../bench/env/messages.ts";
import { type EnvConfig, requireOnePlayer } from "../../bench/env/setup.ts";
import { Vector } from "../../bench/env/vector.ts";
import { loadGame } from "../../bench/load-game.ts";
import { InputError } from "../../games/core/errors.ts";
import { toJson } from "../../replays/formats/json.ts";
import { lines } from "../../replays/formats/lines.ts";
import { DEFAULT_MAX_STEPS } from "../../replays/play/defaults.ts";
import { escapeControls } from "../../replays/screen/escape.ts";
import type { Log } from "../../replays/session/log.ts";
import { SessionWriter } from "../../replays/store/sessions/sessions.ts";
import {
  type CommandDefinition,
  defineCommand,
  flag,
  type FlagValues,
  toggle,
} from "../flags/declare.ts";
import { wholeNumber } from "../flags/parsers.ts";
import { db, GAME_ARGUMENT, maxStepsFlag, noWorkLimit, reaction, set } from "../flags/shared.ts";
import { openDatabase } from "../lookup/database.ts";
import { withSettings } from "../lookup/games.ts";
import { interrupted } from "../process/interrupt.ts";
import { printNote, write } from "../process/output.ts";

const MAX_ENVS = 65_536;

const FLAGS = {
  envs: flag("--envs <n>", "step this many games at once, in binary", wholeNumber(1, MAX_ENVS)),
  record: toggle("--record", "store each episode"),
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
  requireOnePlayer(game);
  const options = withSettings(game, flags);
  using db = flags.record ? await openDatabase(flags, "write") : undefined;
  const writer = db && new SessionWriter(db, game);
  const store = writer && ((logs: Log[]): void => {
    for (const log of logs) writer.add(log);
    writer.flush();
  });
  const setup = { game, options, maxSteps: flags.maxSteps, reactionMs: flags.reaction, store };
  await (flags.envs ? answerInBinary(setup, flags.envs) : answerLines(setup));
}

async function answerLines(setup: EnvConfig): Promise<void> {
  const environment = new Environment(setup, (warning) => printNote(escapeControls(warning)));
  if (Deno.stdin.isTerminal()) {
    printNote(
      'Send {"op": "reset"}, then {"op": "step", "input": "..."}, one a line. Ctrl-D ends.',
    );
  }
  try {
    for await (const line of lines("standard input", Deno.stdin.readable)) {
      if (line.trim()) await write(process.stdout, `${toJson(await environment.answer(line))}\n`);
      if (interrupted.aborted) return;
    }
  } finally {
    environment.close();
  }
}

async function answerInBinary(setup: EnvConfig, envs: number): Promise<void> {
  const vector = new Vector(setup, envs);
  const { size, actions } = vector;
  if (Deno.stdin.isTerminal() || Deno.stdout.isTerminal()) {
    throw new InputError("--envs talks to a program in binary; without it, you can type JSON");
  }
  await write(process.stdout, `${toJson({ game: setup.game.id, envs, size, actions })}\n`);
  try {
    serveVector(vector, {
      readSync: (into) => Deno.stdin.readSync(into),
      writeSync: (bytes) => Deno.stdout.writeSync(bytes),
    });
  } finally {
    vector.close();
  }
}
