import { Argument } from "commander";
import { loadGame, moduleFor } from "../../bench/load-game.ts";
import { InputError, quote, withErrorPlace } from "../../games/core/errors.ts";
import defer * as dates from "../../replays/reports/dates.ts";
import { formatCount } from "../../replays/reports/numbers.ts";
import { describeDeadline, zonedTime } from "../../replays/reports/times.ts";
import { escapeControls } from "../../replays/screen/escape.ts";
import { SessionEngine } from "../../replays/session/engine.ts";
import { isBuiltIn } from "../../replays/session/find-game.ts";
import {
  type Challenge,
  closeChallenge,
  countEntrants,
  createChallenge,
  listChallenges,
  moveDeadline,
} from "../../replays/store/club/challenges.ts";
import type { Database } from "../../replays/store/db/database.ts";
import {
  type CommandDefinition,
  defineCommand,
  defineGroup,
  flag,
  type FlagValues,
} from "../flags/declare.ts";
import { repeated, wholeNumber } from "../flags/parsers.ts";
import { db, GAME_ARGUMENT, json, set } from "../flags/shared.ts";
import { requireChallenge } from "../lookup/club.ts";
import { openDatabase } from "../lookup/database.ts";
import { withSettings } from "../lookup/games.ts";
import { commandLine } from "../process/command-line.ts";
import { print, printJson, printNote } from "../process/output.ts";
import { wrappedTable } from "../terminal/table.ts";

const MAX_ROUNDS = 100;
const NAME = new Argument("<name>", "the challenge's name");

const FLAGS = { db, json };
type Flags = FlagValues<typeof FLAGS>;

const CREATE_FLAGS = {
  game: flag("--game <game>", GAME_ARGUMENT.description, repeated).required(),
  rounds: flag("--rounds <n>", "the games that each player gets", wholeNumber(1, MAX_ROUNDS))
    .default(1),
  closes: flag("--closes <date>", 'such as "friday 4pm" (default: when you close it)'),
  set,
  ...FLAGS,
};

const EDIT_FLAGS = {
  closes: flag("--closes <date>", 'the new deadline, such as "monday 4pm", or never').required(),
  ...FLAGS,
};

export const command: CommandDefinition = defineGroup(
  [
    "create",
    "Create a challenge: the same secret seeds for everyone",
    defineCommand({ arguments: [NAME], flags: CREATE_FLAGS, run: create }),
  ],
  ["list", "List the challenges, latest first", defineCommand({ flags: FLAGS, run: list })],
  [
    "edit",
    "Move the deadline of an open challenge",
    defineCommand({ arguments: [NAME], flags: EDIT_FLAGS, run: edit }),
  ],
  [
    "close",
    "Close a challenge now, and show its games to all",
    defineCommand({ arguments: [NAME], flags: FLAGS, run: close }),
  ],
);

function asJson(db: Database, challenge: Challenge): Record<string, unknown> & { players: number } {
  const { opensMs, closesMs, ...rest } = challenge;
  const [opens, closes] = [opensMs, closesMs].map((ms) =>
    ms === null ? null : new Date(ms).toJSON()
  );
  return { ...rest, opens, closes, players: countEntrants(db, challenge) };
}

/** Parses `--closes`. Returns null for no deadline. `advice` follows the refusal of a past date. */
function readDeadline(typed = "never", advice = ""): number | null {
  if (/^\s*never\s*$/i.test(typed)) return null;
  const ms = withErrorPlace("--closes", () => dates.readDate(typed, "closes"));
  if (ms <= Date.now()) throw new InputError(`--closes: ${zonedTime(ms)} is in the past${advice}`);
  return ms;
}

async function create(flags: FlagValues<typeof CREATE_FLAGS>, name: string): Promise<void> {
  if (flags.game.length > 1) throw new InputError("a challenge has one game");
  const module = await moduleFor(flags.game[0]);
  const game = await loadGame(module);
  const options = withSettings(game, flags);
  // Start the game once, so that bad options fail here instead of for every player.
  new SessionEngine(game, { origin: "live", player: "organiser", options }).frame();
  const { rounds } = flags;
  const closesMs = readDeadline(flags.closes);
  using db = await openDatabase(flags, "write");
  const created = withErrorPlace(
    quote(name),
    () => createChallenge(db, name, game, { options, rounds, closesMs }),
  );
  if (flags.json) return printJson(asJson(db, created));
  print(
    escapeControls(
      `Created ${created.name}: ${formatCount(created.rounds, "round")} of ${game.id}.`,
    ),
  );
  print(escapeControls(describeDeadline(created)));
  const play = isBuiltIn(game) ? [game.id] : ["play", module];
  const dbFlag = flags.db ? ["--db", flags.db] : [];
  printNote(
    `Under \`reprise serve\` it is at /challenges/${created.slug}. At this terminal:`,
    escapeControls(
      commandLine(...play, "--challenge", created.slug, "--player", "NAME, CITY", ...dbFlag),
    ),
  );
}

async function list(flags: Flags): Promise<void> {
  using db = await openDatabase(flags, "read");
  const challenges = listChallenges(db);
  if (flags.json) return printJson(challenges.map((challenge) => asJson(db, challenge)));
  if (challenges.length === 0) {
    return printNote(
      "No challenges yet, but for each game's `daily`. `challenge create` makes one.",
    );
  }
  print(...wrappedTable(
    ["Name", "Game", ">Rounds", ">Players", "State", "Closes"],
    challenges.map((challenge) => {
      const { name, game, rounds, open, closesMs } = challenge;
      const { players } = asJson(db, challenge);
      const closes = closesMs === null ? null : zonedTime(closesMs);
      return [name, game, rounds, players, open ? "open" : "closed", closes];
    }),
  ));
}

async function edit(flags: FlagValues<typeof EDIT_FLAGS>, name: string): Promise<void> {
  const closesMs = readDeadline(flags.closes, "; `reprise challenge close` closes it now");
  using db = await openDatabase(flags, "write");
  const before = requireChallenge(db, name);
  const challenge = moveDeadline(db, before, closesMs);
  if (flags.json) return printJson(asJson(db, challenge));
  print(escapeControls(describeDeadline(challenge)));
  printNote(
    before.closesMs === null
      ? "It had no deadline before."
      : `It was to close on ${zonedTime(before.closesMs)}.`,
  );
}

async function close(flags: Flags, name: string): Promise<void> {
  using db = await openDatabase(flags, "write");
  const challenge = closeChallenge(db, requireChallenge(db, name));
  if (flags.json) printJson(asJson(db, challenge));
  else print(escapeControls(describeDeadline(challenge)));
}
