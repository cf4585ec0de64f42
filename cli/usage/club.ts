// The commands for leaderboards, challenges and players.

import { Argument, type Command, type Option } from "commander";
import { repeated, wholeNumber } from "../flags/parsers.ts";
import {
  type Action,
  add,
  anyGame,
  choice,
  db,
  flag,
  json,
  limit,
  output,
  set,
} from "../flags/shared.ts";

const filters = [
  flag("--since <date>", 'only games begun from then on, such as monday or "1 May"'),
  flag("--until <date>", "only games begun up to then"),
  flag("--rules <n>", "only games under this version of the rules", wholeNumber(0)),
  flag("--no-imported", "leave out what came by import"),
];
const player = new Argument("<player>", '"NAME, CITY", or a name that only one player has');
const MAX_ROUNDS = 100;

export function addClub(program: Command): void {
  program.commandsGroup("Club:");
  add(program, "scores", "Show or export a game's leaderboard", [
    new Argument("[game]", anyGame.description),
    choice("--format <format>", "if the file's name does not say", ["table", "csv", "json"]),
    output("write to a file, such as scores.csv or scores.json"),
    flag("--all", "list every finished session, the unranked ones too"),
    flag("--best", "each player's best session"),
    flag("--challenge <name>", "a challenge's table; several add up to a season", repeated)
      .conflicts(["all", "rules"]),
    ...filters,
    flag("--player <name>", "only this player's rows"),
    limit("this many rows (default: 20 in a table, all in an export)"),
    db,
    flag("--json", "the same as --format json").conflicts("format"),
  ], () => import("../commands/scores.ts"));
  add(program, "stats", "Chart how games end, and how their scores spread", [
    anyGame,
    flag("--by <field>", "the checkpoint field to chart the ends by, such as mileage"),
    flag("--all", "count bots' games and branches too"),
    flag("--challenge <name>", "only attempts at this challenge; repeatable", repeated),
    ...filters,
    flag("--player <name>", "only this player's games"),
    db,
    json,
  ], () => import("../commands/stats.ts"));
  addChallenge(program.command("challenge").description("Create, list and close challenges"));
  addPlayers(program.command("players").description("List, add, rename and remove players"));
}

/** Returns a way to add subcommands. Each runs the function of its name that `load` gives. */
function verbsOf<Name extends string>(parent: Command, load: () => Promise<Record<Name, Action>>) {
  return (name: Name, summary: string, ...more: (Argument | Option)[]): void =>
    add(parent, name, summary, [...more, db, json], async () => ({ run: (await load())[name] }));
}

function addChallenge(parent: Command): void {
  const verb = verbsOf(parent, () => import("../commands/challenge.ts"));
  const name = new Argument("<name>", "the challenge's name");
  verb(
    "create",
    "Create a challenge: the same secret seeds for everyone",
    name,
    flag("--game <game>", anyGame.description, repeated).makeOptionMandatory(),
    flag("--rounds <n>", "the games that each player gets", wholeNumber(1, MAX_ROUNDS)).default(1),
    flag("--closes <date>", 'such as "friday 4pm" (default: when you close it)'),
    set,
  );
  verb("list", "List the challenges, latest first");
  verb("close", "Close a challenge now, and show its games to all", name);
}

function addPlayers(parent: Command): void {
  const verb = verbsOf(parent, () => import("../commands/players.ts"));
  verb("list", "List the registered players");
  verb(
    "add",
    "Register players, with passwords to hand out",
    new Argument("<players...>", '"NAME, CITY", or a class list in a CSV file'),
    flag("--city <city>", "the city or team of those who are given none"),
    output("write the passwords to a new CSV file"),
  );
  verb(
    "rename",
    "Rename a player everywhere, or merge two",
    player,
    new Argument("<new>", '"NAME, CITY", or a name to go with the same city'),
  );
  verb("password", "Give a player a new password, and end their logins", player);
  verb(
    "remove",
    "Erase a player and their sessions",
    player,
    flag("-y, --yes", "do not ask first"),
  );
}
