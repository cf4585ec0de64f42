// The commands that play games, and those that work on sessions.

import { Argument, type Command } from "commander";
import { path, repeated, seed, speed, wholeNumber } from "../flags/parsers.ts";
import {
  add,
  BOT,
  botFlags,
  choice,
  db,
  flag,
  game,
  json,
  limit,
  maxSteps,
  noWorkLimit,
  session,
  set,
  side,
} from "../flags/shared.ts";

const playerFlags = [
  flag("--player <name>", 'who plays; "NAME, CITY" logs in (default: your user name)'),
  flag("--script <file>", "take the answers from a script", path).conflicts("bot"),
  flag("--bot <bot>", `let a bot play: ${BOT}`, repeated),
  flag("--headless", "play at full speed, and show only the end"),
  maxSteps("stop after this many steps"),
  flag("--no-record", "do not store the session"),
  ...botFlags,
  noWorkLimit,
  db,
  json,
];
const seat = flag(
  "--seat <n=player>",
  "fill a seat with human, human:NAME, script:FILE or a bot; repeatable",
  repeated,
);
/** The flags that a stored game has no use for, since it has its set-up and its player. */
const NEW_GAME = ["seed", "set", "level", "config", "ghost", "bot", "record"];
const playFlags = [
  flag("--continue", "go on with your latest unfinished game").conflicts(NEW_GAME),
  flag("--challenge <name>", "play your next round of a challenge, such as daily", repeated)
    .conflicts(NEW_GAME),
  flag("--seed <n>", "play a known game (unranked)", seed),
  set,
  ...playerFlags,
];

const sessionOrScript = (name: string): Argument =>
  new Argument(`<${name}>`, "an id or its start, `last`, a recording, or a script with a seed");

export function addGames(program: Command): void {
  program.commandsGroup("Games:");
  add(program, "flappy", "Flap through the gaps for as long as you can", [
    flag("--config <file>", "the settings file (default: ~/.1-o-flappy)", path),
    flag("--ghost <session>", "race a recorded flight on the same rolls").conflicts("seed"),
    ...playFlags,
  ], () => import("../flappy/command.ts"));
  add(program, "fury", "FURY: find the hidden tanks before your turns run out", [
    choice("--level <level>", "skip the menus", ["easy", "medium", "hard"]),
    ...playFlags,
  ], () => import("../fury/command.ts"));
  add(program, "duel", "The FURY duel: hide your tanks, and find the other side's first", [
    choice("--level <level>", "the boards and the tanks", ["easy", "medium", "hard"]),
    seat,
    ...playFlags.filter(({ long }) => long !== "--challenge"),
  ], () => import("../commands/duel.ts"));
  add(program, "oregon", "The Oregon Trail: take a wagon 2,040 miles west", playFlags, async () => {
    const { run } = await import("../commands/play.ts");
    return { run: (flags) => run(flags, "oregon") };
  });
  add(program, "play", "Play a game of your own", [
    new Argument("<module>", "a .ts or .js file that exports a Game"),
    seat,
    ...playFlags,
  ], () => import("../commands/play.ts"));
}

export function addSessions(program: Command): void {
  program.commandsGroup("Sessions:");
  add(program, "list", "List the stored sessions, latest first", [
    new Argument("[game]", "only this game's"),
    flag("--player <name>", "only this player's"),
    limit("list this many (default: 20, or all with --json)"),
    db,
    json,
  ], () => import("../commands/list.ts"));
  add(program, "show", "Show a session's inputs and draws, step by step", [
    session(),
    game,
    noWorkLimit,
    db,
    json,
  ], () => import("../commands/show.ts"));
  add(program, "replay", "Play a session back: pause, scrub, take over", [
    sessionOrScript("session"),
    flag("--speed <factor>", "such as 0.5 or 4", speed).default(1),
    flag("--from <step>", "begin at this step", wholeNumber(0)),
    side,
    flag("--headless", "run at full speed, and show only the end"),
    game,
    noWorkLimit,
    db,
    json,
  ], () => import("../commands/replay.ts"));
  add(program, "resume", "Continue a session as a new branch", [
    session(),
    flag("--at <step>", "branch after this step (default: where it stopped)", wholeNumber(0)),
    game,
    seat,
    ...playerFlags,
  ], () => import("../commands/resume.ts"));
  add(program, "verify", "Run sessions again and compare every draw and the score", [
    new Argument("[sessions...]", "ids, `last`, recording files, or folders of them"),
    flag("--all", "every stored session"),
    game,
    noWorkLimit,
    db,
    json,
  ], () => import("../commands/verify.ts"));
  add(program, "diff", "Find the step where two sessions part", [
    sessionOrScript("a"),
    sessionOrScript("b"),
    game,
    noWorkLimit,
    db,
    json,
  ], () => import("../commands/diff.ts"));
  add(program, "delete", "Delete a stored session", [
    new Argument("<session>", "an id or its start, or `last`"),
    db,
    json,
  ], () => import("../commands/delete.ts"));
}
