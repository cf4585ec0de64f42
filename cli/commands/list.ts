import { Argument } from "commander";
import { localTime } from "../../replays/reports/times.ts";
import { escapeControls } from "../../replays/screen/escape.ts";
import { endingName, shortId } from "../../replays/session/log.ts";
import { fullName } from "../../replays/session/names.ts";
import { versus } from "../../replays/session/seats.ts";
import { latestSessions } from "../../replays/store/sessions/sessions.ts";
import { type CommandDefinition, defineCommand, flag, type FlagValues } from "../flags/declare.ts";
import { db, json, limitFlag } from "../flags/shared.ts";
import { openDatabase } from "../lookup/database.ts";
import { namedGame } from "../lookup/games.ts";
import { commandLine } from "../process/command-line.ts";
import { print, printJson, printNote } from "../process/output.ts";
import { table } from "../terminal/table.ts";

const DEFAULT_LIMIT = 20;

const FLAGS = {
  player: flag("--player <name>", "only this player's"),
  limit: limitFlag("list this many (default: 20, or all with --json)"),
  db,
  json,
};
type Flags = FlagValues<typeof FLAGS>;

export const command: CommandDefinition = defineCommand({
  arguments: [new Argument("[game]", "only this game's")],
  flags: FLAGS,
  run,
});

async function run(flags: Flags, name?: string): Promise<void> {
  using db = await openDatabase(flags, "read");
  const game = name === undefined ? undefined : (await namedGame(db, name)).id;
  const limit = flags.limit ?? (flags.json ? Infinity : DEFAULT_LIMIT);
  const found = latestSessions(
    db,
    { game, player: flags.player },
    limit === Infinity ? -1 : limit + 1,
  );
  const sessions = found.slice(0, limit);
  if (flags.json) return printJson(sessions);
  if (sessions.length === 0) {
    if (flags.player !== undefined) {
      return printNote(escapeControls(`No sessions by ${flags.player}.`));
    }
    return printNote(`No sessions yet. Play one: ${commandLine("flappy")}`);
  }
  const [heading, ...lines] = table(
    ["Id", "Game", "Started", "Player", "Origin", ">Steps", "Ending", ">Score"],
    sessions.map((session) => [
      shortId(session.id),
      session.game,
      localTime(session.startedMs),
      session.seats
        ? versus(session.seats)
        : fullName({ name: session.player, city: session.city }),
      session.origin,
      session.steps,
      endingName(session) ?? session.stopped ?? "unfinished",
      session.scores?.join("-") ?? session.score,
    ]),
  );
  print(heading);
  for (const [i, { parent, parentStep }] of sessions.entries()) {
    print(lines[i]);
    if (parent) print(escapeControls(`  └ branch of ${shortId(parent)} after step ${parentStep}`));
  }
  if (found.length > limit) printNote(`These are the latest ${limit}; --limit lists more.`);
}
