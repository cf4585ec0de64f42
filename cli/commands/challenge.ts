import { loadGame, moduleFor } from "../../bench/load-game.ts";
import { at, InputError, quote } from "../../games/core/errors.ts";
import { readDate } from "../../replays/reports/dates.ts";
import { counted } from "../../replays/reports/numbers.ts";
import { closing, zonedTime } from "../../replays/reports/times.ts";
import { escapeControls } from "../../replays/screen/escape.ts";
import { SessionEngine } from "../../replays/session/engine.ts";
import { isBuiltIn } from "../../replays/session/find-game.ts";
import { challengeTable } from "../../replays/store/club/attempts.ts";
import {
  type Challenge,
  closeChallenge,
  createChallenge,
  listChallenges,
} from "../../replays/store/club/challenges.ts";
import type { Database } from "../../replays/store/db/database.ts";
import type { Flags } from "../flags/parsers.ts";
import { requireChallenge } from "../lookup/club.ts";
import { openDatabase, withSettings } from "../lookup/sessions.ts";
import { commandLine } from "../process/command-line.ts";
import { note, print, printJson } from "../process/output.ts";
import { table } from "../terminal/table.ts";

function asJson(db: Database, challenge: Challenge): Record<string, unknown> & { players: number } {
  const { opensMs, closesMs, ...rest } = challenge;
  const [opens, closes] = [opensMs, closesMs].map((ms) =>
    ms === null ? null : new Date(ms).toJSON()
  );
  return { ...rest, opens, closes, players: challengeTable(db, [challenge]).length };
}

export async function create(flags: Flags, name: string): Promise<void> {
  if (flags.game!.length > 1) throw new InputError("a challenge has one game");
  const module = await moduleFor(flags.game![0]);
  const game = await loadGame(module), options = withSettings(game, flags);
  // Options that the game cannot start with are refused now, and not to each player.
  new SessionEngine(game, { origin: "live", player: "organiser", options }).frame();
  const { closes, rounds } = flags;
  const closesMs = closes === undefined ? null : at("--closes", () => readDate(closes, "closes"));
  if (closesMs !== null && closesMs <= Date.now()) {
    throw new InputError(`--closes: ${zonedTime(closesMs)} is in the past`);
  }
  using db = await openDatabase(flags, "write");
  const made = at(
    quote(name),
    () => createChallenge(db, name, game, { options, rounds, closesMs }),
  );
  if (flags.json) return printJson(asJson(db, made));
  print(escapeControls(`Created ${made.name}: ${counted(made.rounds, "round")} of ${game.id}.`));
  print(escapeControls(closing(made)));
  const play = isBuiltIn(game) ? [game.id] : ["play", module];
  const where = flags.db ? ["--db", flags.db] : [];
  note(
    `Under \`reprise serve\` it is at /challenges/${made.slug}. At this terminal:`,
    escapeControls(
      commandLine(...play, "--challenge", made.slug, "--player", "NAME, CITY", ...where),
    ),
  );
}

export async function list(flags: Flags): Promise<void> {
  using db = await openDatabase(flags, "read");
  const challenges = listChallenges(db);
  if (flags.json) return printJson(challenges.map((challenge) => asJson(db, challenge)));
  if (challenges.length === 0) {
    return note("No challenges yet, but for each game's `daily`. `challenge create` makes one.");
  }
  print(...table(
    ["Name", "Game", ">Rounds", ">Players", "State", "Closes"],
    challenges.map((challenge) => {
      const { name, game, rounds, open, closesMs } = challenge, { players } = asJson(db, challenge);
      const closes = closesMs === null ? null : zonedTime(closesMs);
      return [name, game, rounds, players, open ? "open" : "closed", closes];
    }),
  ));
}

export async function close(flags: Flags, name: string): Promise<void> {
  using db = await openDatabase(flags, "write");
  const challenge = closeChallenge(db, requireChallenge(db, name));
  if (flags.json) printJson(asJson(db, challenge));
  else print(escapeControls(closing(challenge)));
}
