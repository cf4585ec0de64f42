import { existsSync } from "node:fs";
import process from "node:process";
import { Argument } from "commander";
import { InputError } from "../../games/core/errors.ts";
import { lines, megabytes } from "../../replays/formats/lines.ts";
import { boardText } from "../../replays/reports/board.ts";
import { formatCount } from "../../replays/reports/numbers.ts";
import { localTime } from "../../replays/reports/times.ts";
import { escapeControls } from "../../replays/screen/escape.ts";
import { fullName, matchesPlayer, type Player, playerKey } from "../../replays/session/names.ts";
import { playerEntries } from "../../replays/session/seats.ts";
import { erasePlayer, sessionsToErase } from "../../replays/store/club/erase.ts";
import { hashPassword, newPassword } from "../../replays/store/club/passwords.ts";
import {
  findAccount,
  listMembers,
  register,
  setPassword,
} from "../../replays/store/club/players.ts";
import { renamePlayer } from "../../replays/store/club/renames.ts";
import type { Database } from "../../replays/store/db/database.ts";
import { latestSessions } from "../../replays/store/sessions/sessions.ts";
import {
  type CommandDefinition,
  defineCommand,
  defineGroup,
  flag,
  type FlagValues,
  toggle,
} from "../flags/declare.ts";
import { db, json, outputFlag } from "../flags/shared.ts";
import { requireAccount } from "../lookup/club.ts";
import { openDatabase } from "../lookup/database.ts";
import { fileBytes } from "../process/file-bytes.ts";
import { replaceAtomically } from "../process/files.ts";
import { LongTask } from "../process/long-task.ts";
import { print, printJson, printNote, write } from "../process/output.ts";
import { table } from "../terminal/table.ts";
import { readClassList, readFullName } from "./players/class-list.ts";

const PLAYER = new Argument("<player>", '"NAME, CITY", or a name that only one player has');
const NEW_NAME = new Argument("<new>", '"NAME, CITY", or a name to go with the same city');
const SOURCES = new Argument("<players...>", '"NAME, CITY", or a class list in a CSV file');

const FLAGS = { db, json };
type Flags = FlagValues<typeof FLAGS>;

const ADD_FLAGS = {
  city: flag("--city <city>", "the city or team of those who are given none"),
  output: outputFlag("write the passwords to a new CSV file"),
  ...FLAGS,
};

const REMOVE_FLAGS = { yes: toggle("-y, --yes", "do not ask first"), ...FLAGS };
type RemoveFlags = FlagValues<typeof REMOVE_FLAGS>;

export const command: CommandDefinition = defineGroup(
  ["list", "List the registered players", defineCommand({ flags: FLAGS, run: list })],
  [
    "add",
    "Register players, with passwords to hand out",
    defineCommand({ arguments: [SOURCES], flags: ADD_FLAGS, run: add }),
  ],
  [
    "rename",
    "Rename a player everywhere, or merge two",
    defineCommand({ arguments: [PLAYER, NEW_NAME], flags: FLAGS, run: rename }),
  ],
  [
    "password",
    "Give a player a new password, and end their logins",
    defineCommand({ arguments: [PLAYER], flags: FLAGS, run: password }),
  ],
  [
    "remove",
    "Erase a player and their sessions",
    defineCommand({ arguments: [PLAYER], flags: REMOVE_FLAGS, run: remove }),
  ],
);

async function list(flags: Flags): Promise<void> {
  using db = await openDatabase(flags, "read");
  const members = listMembers(db);
  if (flags.json) return printJson(members);
  if (members.length === 0) {
    return printNote('No players yet. Add one: reprise players add "NAME, CITY"');
  }
  print(...table(
    ["Name", "City", "Since", ">Sessions", "Password"],
    members.map(({ name, city, sinceMs, sessions, hasPassword, imported }) => [
      name,
      city,
      localTime(sinceMs),
      sessions,
      hasPassword ? "yes" : imported ? "no (imported)" : "no",
    ]),
  ));
}

async function add(flags: FlagValues<typeof ADD_FLAGS>, ...sources: string[]): Promise<void> {
  const { output } = flags;
  if (output !== undefined && existsSync(output)) {
    throw new InputError(`${output} is there already, and may hold passwords; choose a new file`);
  }
  const named = (await Promise.all(sources.map((source) => playersIn(source, flags.city)))).flat();
  using db = await openDatabase(flags, "write");
  const newPlayers = [...Map.groupBy(named, playerKey).values()].flatMap(([player, duplicate]) => {
    if (duplicate) {
      printNote(escapeControls(`${fullName(player)} is listed more than once, and is one player.`));
    }
    return findAccount(db, player) ? [] : [{ ...player, password: newPassword() }];
  });
  const hashes: string[] = [];
  {
    using task = new LongTask(newPlayers.length, "passwords");
    for (
      let done = 0;
      done < newPlayers.length;
      task.done = done += navigator.hardwareConcurrency
    ) {
      await task.pause();
      const batch = newPlayers.slice(done, done + navigator.hardwareConcurrency);
      hashes.push(...await Promise.all(batch.map(({ password }) => hashPassword(password))));
    }
  }

  // The file is written inside the transaction, so no player is added if the write fails.
  const store = (file?: string): typeof newPlayers =>
    db.transaction(() => {
      const rows = newPlayers.filter((player, i) =>
        register(db, { ...player, password: hashes[i] })
      );
      const board = { rows, columns: ["name", "city", "password"] };
      if (file) Deno.writeTextFileSync(file, boardText(board, "csv", true));
      return rows;
    });
  const added = output !== undefined && newPlayers.length > 0
    ? await replaceAtomically(output, 0o600, (draft) => Promise.resolve(store(draft)))
    : store();

  const keys = new Set(added.map(playerKey));
  const known = named.filter((player) => !keys.has(playerKey(player)));
  for (const player of known) {
    const status = findAccount(db, player)?.password
      ? "and keeps their password"
      : "without a password; `reprise players password` gives one";
    printNote(escapeControls(`${fullName(player)} is registered already, ${status}.`));
  }
  if (flags.json) return printJson({ added, known });
  if (added.length === 0) return print("Added nobody.");
  if (output === undefined) {
    print(...table(["Name", "City", "Password"], added.map((p) => [p.name, p.city, p.password])));
  }
  const where = output === undefined ? "are not shown again" : `are in ${output}`;
  printNote(
    escapeControls(
      `Added ${formatCount(added.length, "player")}. The passwords to hand out ${where}.`,
    ),
  );
}

async function playersIn(source: string, city: string | undefined): Promise<Player[]> {
  if (/\.(xlsx?|ods|numbers)$/i.test(source)) {
    throw new InputError(`${source}: save the sheet as CSV first`);
  }
  const isPipe = source === "-";
  const name = isPipe ? "standard input" : source;
  const isFile = isPipe || /\.(csv|tsv|txt)$/i.test(source) || existsSync(source);
  if (!isFile) return [readFullName(source, city)];
  const bytes = isPipe ? Deno.stdin.readable : fileBytes(source);
  return readClassList(name, await Array.fromAsync(lines(name, bytes, megabytes(1))), city);
}

async function rename(flags: Flags, from: string, to: string): Promise<void> {
  using db = await openDatabase(flags, "write");
  const old = requireAccount(db, from);
  const { merged, sessions, player } = renamePlayer(db, old, readFullName(to, old.city));
  if (flags.json) return printJson({ ...player, merged, sessions });
  const done = merged ? `Merged ${fullName(old)} into` : `Renamed ${fullName(old)} to`;
  print(escapeControls(`${done} ${fullName(player)} (${formatCount(sessions, "session")}).`));
}

async function password(flags: Flags, who: string): Promise<void> {
  const password = newPassword();
  const hash = await hashPassword(password);
  using db = await openDatabase(flags, "write");
  const { name, city } = db.transaction(() => {
    const account = requireAccount(db, who);
    setPassword(db, account, hash);
    return account;
  });
  if (flags.json) return printJson({ name, city, password });
  print(escapeControls(`The new password of ${name}, ${city} is ${password}`));
  printNote("It is not shown again. They are logged out everywhere.");
}

async function remove(flags: RemoveFlags, who: string): Promise<void> {
  const player = await confirmRemoval(flags, who);
  using db = await openDatabase(flags, "write");
  // The player may have been renamed while the prompt was waiting for an answer.
  const { name, city } = requireAccount(db, fullName(player));
  const { sessions, kept, whyBytesRemain } = erasePlayer(db, { name, city });
  if (flags.json) printJson({ name, city, sessions });
  else print(escapeControls(`Removed ${name}, ${city} and ${formatCount(sessions, "session")}.`));
  if (kept) {
    printNote(`Their opponents keep ${formatCount(kept, "game")}, unrated and without the name.`);
  }
  if (whyBytesRemain) {
    printNote(escapeControls(`Some of their bytes may remain in the file: ${whyBytesRemain}.`));
  }
  noteGuestSessions(db, { name, city });
}

async function confirmRemoval(flags: RemoveFlags, who: string): Promise<Player> {
  using db = await openDatabase(flags, "read");
  const player = requireAccount(db, who);
  if (flags.yes) return player;
  const sessions = formatCount(sessionsToErase(db, player).deleted.length, "session");
  write(
    process.stderr,
    escapeControls(`Erase ${fullName(player)} and their ${sessions} for good? (y/n) `),
  );
  const { value: answer } = await lines("standard input", Deno.stdin.readable).next();
  if (answer === undefined || !Deno.stdin.isTerminal()) printNote("");
  if (/^\s*y(es)?\s*$/i.test(answer ?? "")) return player;
  throw new InputError(`nobody was removed${answer === undefined ? "; --yes does not ask" : ""}`);
}

/**
 * Tells the user about guest sessions under the removed player's name. They belong to no account,
 * so they are kept, but the same person may have played them.
 */
function noteGuestSessions(db: Database, player: Player): void {
  for (const name of [player.name, fullName(player)]) {
    const { length } = latestSessions(db, { player: name }).filter((session) =>
      playerEntries(session).some(({ player, city }) =>
        city === null && matchesPlayer({ name: player, city }, name)
      )
    );
    if (length === 0) continue;
    const sessions = formatCount(length, "session");
    printNote(escapeControls(
      `Kept ${sessions} of a guest called ${name}; see \`reprise list --player\`.`,
    ));
  }
}
