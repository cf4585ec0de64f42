import { Argument } from "commander";
import { loadGame, moduleFor } from "../../bench/load-game.ts";
import { InputError, quote, withErrorPlace } from "../../games/core/errors.ts";
import { describeIncomplete } from "../../replays/reports/contest.ts";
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
import { removeEntry } from "../../replays/store/contests/entries.ts";
import { contestResults } from "../../replays/store/contests/results.ts";
import type { Database } from "../../replays/store/db/database.ts";
import {
  type CommandDefinition,
  defineCommand,
  defineGroup,
  flag,
  type FlagValues,
  toggle,
} from "../flags/declare.ts";
import { repeated, wholeNumber } from "../flags/parsers.ts";
import { db, GAME_ARGUMENT, json, set } from "../flags/shared.ts";
import { requireChallenge, requireEntry } from "../lookup/club.ts";
import { openDatabase } from "../lookup/database.ts";
import { withSettings } from "../lookup/games.ts";
import { commandLine } from "../process/command-line.ts";
import { print, printJson, printNote } from "../process/output.ts";
import { confirm } from "../terminal/confirm.ts";
import { wrappedTable } from "../terminal/table.ts";

const MAX_ROUNDS = 100;
const MAX_CONTEST_ROUNDS = 100_000;
const DEFAULT_CONTEST_ROUNDS = 100;
const NAME = new Argument("<name>", "the challenge's name");

const FLAGS = { db, json };
type Flags = FlagValues<typeof FLAGS>;

const CREATE_FLAGS = {
  game: flag("--game <game>", GAME_ARGUMENT.description, repeated).required(),
  bots: toggle("--bots", "make it a contest, whose entrants are bots"),
  rounds: flag(
    "--rounds <n>",
    `the games that each player gets (default: 1, or ${DEFAULT_CONTEST_ROUNDS} with --bots)`,
    wholeNumber(1, MAX_CONTEST_ROUNDS),
  ),
  closes: flag("--closes <date>", 'such as "friday 4pm" (default: when you close it)'),
  set,
  ...FLAGS,
};

const EDIT_FLAGS = {
  closes: flag("--closes <date>", 'the new deadline, such as "monday 4pm", or never'),
  withdraw: flag("--withdraw <entry>", "take an entry out of a contest; repeatable", repeated),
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
    "Move the deadline of an open challenge, or withdraw a bot",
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
  const { bots = false, rounds = bots ? DEFAULT_CONTEST_ROUNDS : 1 } = flags;
  if (!bots && rounds > MAX_ROUNDS) {
    throw new InputError(`--rounds: people play from 1 to ${MAX_ROUNDS}; only --bots allows more`);
  }
  const module = await moduleFor(flags.game[0]);
  const game = await loadGame(module);
  const options = withSettings(game, flags);
  // Start the game once, so that bad options fail here instead of for every player.
  new SessionEngine(game, { origin: "live", player: "organiser", options }).frame();
  const closesMs = readDeadline(flags.closes);
  using db = await openDatabase(flags, "write");
  const created = withErrorPlace(
    quote(name),
    () => createChallenge(db, name, game, { options, rounds, closesMs, bots }),
  );
  if (flags.json) return printJson(asJson(db, created));
  print(
    escapeControls(
      `Created ${created.name}: ${formatCount(created.rounds, "round")} of ${game.id}${
        bots ? ", for bots" : ""
      }.`,
    ),
  );
  print(escapeControls(describeDeadline(created)));
  const dbFlag = flags.db ? ["--db", flags.db] : [];
  if (bots) {
    const words = [isBuiltIn(game) ? game.id : module, "--challenge", created.slug];
    return printNote(
      "To play a folder of entries:",
      escapeControls(commandLine("eval", ...words, "--bot", "FOLDER", ...dbFlag)),
    );
  }
  const play = isBuiltIn(game) ? [game.id] : ["play", module];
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
      const { name, game, rounds, open, closesMs, bots } = challenge;
      const { players } = asJson(db, challenge);
      const closes = closesMs === null ? null : zonedTime(closesMs);
      return [
        name,
        game,
        rounds,
        bots ? formatCount(players, "bot") : players,
        open ? "open" : "closed",
        closes,
      ];
    }),
  ));
}

async function edit(flags: FlagValues<typeof EDIT_FLAGS>, name: string): Promise<void> {
  if (flags.closes === undefined && !flags.withdraw) {
    throw new InputError("say what to change: --closes DATE, or for a contest --withdraw ENTRY");
  }
  const closesMs = readDeadline(flags.closes, "; `reprise challenge close` closes it now");
  using db = await openDatabase(flags, "write");
  const before = requireChallenge(db, name);
  const leaving = new Map(
    flags.withdraw?.map((typed) => requireEntry(db, before, typed)).map((one) => [one.key, one]),
  );
  for (const entry of leaving.values()) {
    removeEntry(db, before, entry);
    if (!flags.json) print(escapeControls(`Withdrew ${entry.name}, and deleted its games.`));
  }
  if (leaving.size) printNote("An entry that is still in the folder returns with the next `eval`.");
  const challenge = flags.closes === undefined ? before : moveDeadline(db, before, closesMs);
  if (flags.json) return printJson(asJson(db, challenge));
  if (flags.closes === undefined) return;
  print(escapeControls(describeDeadline(challenge)));
  printNote(
    before.closesMs === null
      ? "It had no deadline before."
      : `It was to close on ${zonedTime(before.closesMs)}.`,
  );
}

async function close(flags: Flags, name: string): Promise<void> {
  using db = await openDatabase(flags, "write");
  const before = requireChallenge(db, name);
  const gap = before.bots && before.open && describeIncomplete(before, contestResults(db, before));
  if (gap) printNote(escapeControls(gap));
  if (gap && !flags.json && Deno.stdin.isTerminal()) {
    const isSure = await confirm("No game can be added once it has closed. Close it anyway?");
    if (!isSure) return printNote("It stays open. `eval` plays the games that are missing.");
  }
  const challenge = closeChallenge(db, before);
  if (flags.json) printJson(asJson(db, challenge));
  else print(escapeControls(describeDeadline(challenge)));
}
