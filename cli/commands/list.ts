import { Argument } from "commander";
import { withErrorPlace } from "../../games/core/errors.ts";
import { wrap } from "../../games/core/frame.ts";
import type { Cell } from "../../replays/reports/csv.ts";
import { localTime } from "../../replays/reports/times.ts";
import { widthOf } from "../../replays/screen/cells.ts";
import { escapeControls } from "../../replays/screen/escape.ts";
import { type Header, ORIGINS } from "../../replays/session/header.ts";
import { endingName, shortId, type Summary } from "../../replays/session/log.ts";
import { fullName } from "../../replays/session/names.ts";
import { versus } from "../../replays/session/seats.ts";
import type { Database } from "../../replays/store/db/database.ts";
import type { Filter } from "../../replays/store/sessions/filter.ts";
import { storedSessions } from "../../replays/store/sessions/listing.ts";
import { type Status, statusOf } from "../../replays/store/sessions/status.ts";
import {
  choice,
  type CommandDefinition,
  defineCommand,
  flag,
  type FlagValues,
} from "../flags/declare.ts";
import { repeated, wholeNumber } from "../flags/parsers.ts";
import { db, json, limitFlag } from "../flags/shared.ts";
import { openDatabase } from "../lookup/database.ts";
import { filterOf } from "../lookup/filters.ts";
import { namedGame } from "../lookup/games.ts";
import { commandLine } from "../process/command-line.ts";
import { print, printJson, printNote } from "../process/output.ts";
import { table, terminalColumns, truncate } from "../terminal/table.ts";

const DEFAULT_LIMIT = 20;
const HEADINGS = ["Id", "Game", "Started", "Player", "Origin", ">Steps", "Ending", ">Score"];

const FLAGS = {
  player: flag("--player <name>", 'only this player\'s: NAME or "NAME, CITY"'),
  day: flag("--day <date>", 'only games begun on this day, such as yesterday or "1 May"'),
  challenge: flag("--challenge <name>", "only this challenge's rounds; repeatable", repeated),
  origin: choice("--origin <origin>", "only games played this way", [...ORIGINS]),
  limit: limitFlag("list this many (default: 20, or all with --json)"),
  page: flag("--page <n>", "list this page, of --limit or 20 sessions", wholeNumber(1)),
  db,
  json,
};
type Flags = FlagValues<typeof FLAGS>;

type Listed = Summary & { status: Status };

export const command: CommandDefinition = defineCommand({
  arguments: [new Argument("[game]", "only this game's")],
  flags: FLAGS,
  run,
});

async function run(flags: Flags, name?: string): Promise<void> {
  using db = await openDatabase(flags, "read");
  const filter = await readFilter(db, flags, name);
  const { page = 1, limit = flags.json && !flags.page ? Infinity : DEFAULT_LIMIT } = flags;
  const offset = page === 1 ? 0 : (page - 1) * limit;
  const found = storedSessions(db, filter, offset, limit + 1);
  const sessions = found.slice(0, limit)
    .map((session) => Object.assign(session, { status: statusOf(db, session) }));
  if (flags.json) return printJson(sessions);
  if (sessions.length === 0) return printNote(escapeControls(whyEmpty(filter, page)));
  printTable(sessions);
  if (found.length > limit) {
    const shown = page === 1 ? `the latest ${limit}` : `${offset + 1} to ${offset + limit}`;
    printNote(`These are ${shown}; --page ${page + 1} lists the next, and --limit lists more.`);
  }
}

async function readFilter(db: Database, flags: Flags, name: string | undefined): Promise<Filter> {
  const { player, challenge, day } = flags;
  const game = name === undefined ? undefined : await namedGame(db, name);
  const { challenges } = await filterOf(db, { challenge }, game);
  const filter = { game: game?.id, player, challenges, origin: flags.origin as Header["origin"] };
  if (day === undefined) return filter;
  const { readDay } = await import("../../replays/reports/day.ts");
  return { ...filter, ...withErrorPlace("--day", () => readDay(day)) };
}

function whyEmpty({ player, game, sinceMs, challenges, origin }: Filter, page: number): string {
  if (page > 1) return `No sessions are on page ${page}: the list ends before it.`;
  const parts = [
    game && `of ${game}`,
    player !== undefined && `by ${player}`,
    sinceMs !== undefined && `on ${localTime(sinceMs).slice(0, 10)}`,
    challenges && `in ${challenges.map(({ slug }) => slug).join(" or ")}`,
    origin && `with the origin ${origin}`,
  ].filter(Boolean);
  return parts.length
    ? `No sessions ${parts.join(" ")}.`
    : `No sessions yet. Play one: ${commandLine("flappy")}`;
}

/** At a terminal, a name that is too wide for its row is cut there, and given whole under it. */
function printTable(sessions: Listed[]): void {
  const columns = terminalColumns();
  // With no names, the column of players is as wide as its heading. A table keeps a margin of 2.
  const [bare] = table(HEADINGS, sessions.map((session) => rowOf(session, "")));
  const room = "Player".length + Math.max(0, columns - 2 - widthOf(bare));
  const names = sessions.map(({ seats, player, city }) =>
    escapeControls(seats ? versus(seats) : fullName({ name: player, city }))
  );
  const [heading, ...lines] = table(
    HEADINGS,
    sessions.map((session, i) => rowOf(session, truncate(names[i], room))),
    columns,
  );
  print(heading);
  for (const [i, { parent, parentStep }] of sessions.entries()) {
    print(lines[i]);
    if (widthOf(names[i]) > room) {
      wrap(`by ${names[i]}`, columns - 4).forEach((line, n) => print(`  ${n ? " " : "└"} ${line}`));
    }
    if (parent) print(escapeControls(`  └ branch of ${shortId(parent)} after step ${parentStep}`));
  }
}

function rowOf(session: Listed, player: string): Cell[] {
  const { status, stopped, error } = session;
  // "crashed" alone is also the name of flappy's ordinary ending.
  const unfinished = status === "stopped"
    ? stopped
    : status === "crashed"
    ? "crash: error"
    : status;
  const ending = endingName(session);
  return [
    shortId(session.id),
    session.game,
    localTime(session.startedMs),
    player,
    session.origin,
    session.steps,
    ending && error?.source === "render" ? `${ending}, crash` : ending ?? unfinished,
    session.scores?.join("-") ?? session.score,
  ];
}
