import { existsSync } from "node:fs";
import { Argument, InvalidArgumentError } from "commander";
import { InputError } from "../../../games/core/errors.ts";
import { lines, megabytes } from "../../../replays/formats/lines.ts";
import { BOM, csv } from "../../../replays/reports/csv.ts";
import { formatCount } from "../../../replays/reports/numbers.ts";
import { escapeControls } from "../../../replays/screen/escape.ts";
import { fullName, type Player, playerKey } from "../../../replays/session/names.ts";
import { hashPassword, newPassword } from "../../../replays/store/club/passwords.ts";
import { findAccount, register } from "../../../replays/store/club/players.ts";
import type { Database } from "../../../replays/store/db/database.ts";
import {
  type CommandDefinition,
  defineCommand,
  flag,
  type FlagValues,
  toggle,
} from "../../flags/declare.ts";
import { repeated } from "../../flags/parsers.ts";
import { db, json, outputFlag } from "../../flags/shared.ts";
import { openDatabase } from "../../lookup/database.ts";
import { fileBytes } from "../../process/file-bytes.ts";
import { replaceAtomically } from "../../process/files.ts";
import { LongTask } from "../../process/long-task.ts";
import { print, printJson, printNote } from "../../process/output.ts";
import { wrappedTable } from "../../terminal/table.ts";
import { type Entry, PASSWORD_HEADINGS, readClassList, withoutRepeats } from "./class-list.ts";
import { readFullName } from "./full-name.ts";
import { protectApostrophe } from "./sheet.ts";

const MAX_LINE_NUMBER = 100_000;

const SOURCES = new Argument("<players...>", '"NAME, CITY", or a class list in a CSV file');

const FLAGS = {
  city: flag("--city <city>", "the city or team of those who are given none"),
  dryRun: toggle("--dry-run", "show who would be added, and write nothing"),
  nameColumn: flag(
    "--name-column <column>",
    "the heading or number of the name's column; repeat it to join several",
    repeated,
  ),
  cityColumn: flag("--city-column <column>", "the heading or number of the city's column"),
  headings: toggle("--no-headings", "the list has no row of headings"),
  skip: flag("--skip <lines>", "pass over these lines of the list, such as 2,31-33", lineNumbers),
  keep: flag("--keep <lines>", "these lines are players, though unlike the rest", lineNumbers),
  output: outputFlag("write the passwords to a new CSV file"),
  db,
  json,
};
type Flags = FlagValues<typeof FLAGS>;

/** A new player, with the password to hand out. */
type NewPlayer = Player & { password: string };

export const command: CommandDefinition = defineCommand({
  arguments: [SOURCES],
  flags: FLAGS,
  run: add,
});

function lineNumbers(text: string, earlier: number[] = []): number[] {
  return earlier.concat(
    ...text.split(",").map((range) => {
      const [, from, to = from] = /^\s*(\d+)(?:(?:-|\.\.)(\d+))?\s*$/.exec(range) ?? [];
      if (!(1 <= +from && +from <= +to && +to <= MAX_LINE_NUMBER)) {
        throw new InvalidArgumentError("It must be numbers of lines, such as 2 or 2,31-33.");
      }
      return Array.from({ length: +to - +from + 1 }, (_, i) => +from + i);
    }),
  );
}

async function add(flags: Flags, ...sources: string[]): Promise<void> {
  const { output, dryRun } = flags;
  if (output !== undefined && existsSync(output)) {
    throw new InputError(`${output} is there already, and may hold passwords; choose a new file`);
  }
  const named = await readSources(sources, flags);
  using db = await openDatabase(flags, dryRun ? "read" : "write");
  const unknown = named.filter((player) => !findAccount(db, player));
  const added = dryRun ? unknown : await registerAll(db, unknown, output);

  const keys = new Set(added.map(playerKey));
  const known = named.filter((player) => !keys.has(playerKey(player)));
  for (const player of known) {
    const status = findAccount(db, player)?.password
      ? "and keeps their password"
      : "without a password; `reprise players password` gives one";
    note(`${fullName(player)} is registered already, ${status}.`);
  }
  if (flags.json) return printJson({ added, known, dryRun });
  if (added.length === 0) return print(dryRun ? "Would add nobody." : "Added nobody.");
  const count = formatCount(added.length, "player");
  if (dryRun) {
    print(...wrappedTable(["Name", "City"], added.map(({ name, city }) => [name, city])));
    return note(`Would add ${count}. Nothing was written.`);
  }
  if (output === undefined) {
    print(...wrappedTable(PASSWORD_HEADINGS, (added as NewPlayer[]).map(cellsOf)));
  }
  const where = output === undefined ? "are not shown again" : `are in ${output}`;
  note(`Added ${count}. The passwords to hand out ${where}.`);
}

function note(...lines: string[]): void {
  printNote(...lines.map(escapeControls));
}

function cellsOf({ name, city, password }: NewPlayer): string[] {
  return [name, city, password];
}

function isList(source: string): boolean {
  return source === "-" || /\.(csv|tsv|txt)$/i.test(source) || existsSync(source);
}

/** Returns each player that the arguments name, once, and prints notes on how they were read. */
async function readSources(sources: string[], flags: Flags): Promise<Player[]> {
  if ((flags.skip || flags.keep) && sources.filter(isList).length !== 1) {
    throw new InputError("--skip and --keep number the lines of one list, so give just one");
  }
  const entries: Entry[] = [];
  const notes: string[] = [];
  for (const source of sources) {
    if (/\.(xlsx?|ods|numbers)$/i.test(source)) {
      throw new InputError(`${source}: save the sheet as CSV first`);
    }
    if (!isList(source)) {
      entries.push({ player: readFullName(source, flags.city) });
      continue;
    }
    const name = source === "-" ? "standard input" : source;
    const bytes = source === "-" ? Deno.stdin.readable : fileBytes(source);
    const list = readClassList(
      name,
      await Array.fromAsync(lines(name, bytes, megabytes(1))),
      flags,
    );
    entries.push(...list.entries);
    notes.push(...list.notes);
  }
  const { players, notes: repeats } = withoutRepeats(entries);
  const { city } = flags;
  if (city && !players.some((player) => playerKey(player) === playerKey({ ...player, city }))) {
    notes.push("--city was not used, as everyone has a city of their own.");
  }
  note(...notes, ...repeats);
  return players;
}

/** Registers players with new passwords, and returns those whom nobody registered meanwhile. */
async function registerAll(db: Database, players: Player[], output?: string): Promise<NewPlayer[]> {
  if (players.length === 0) return [];
  const accounts = players.map((player) => ({ ...player, password: newPassword() }));
  // Hashing is slow, so it is done before the write lock is taken.
  const hashes = await hashAll(accounts.map(({ password }) => password));
  // The file is written inside the transaction, so no player is added if the write fails.
  const store = (file?: string): NewPlayer[] =>
    db.transaction(() => {
      const added = accounts.filter((player, i) =>
        register(db, { ...player, password: hashes[i] })
      );
      const rows = added.map((player) => cellsOf(player).map(protectApostrophe));
      if (file) Deno.writeTextFileSync(file, BOM + csv([PASSWORD_HEADINGS, ...rows]));
      return added;
    });
  return output === undefined
    ? store()
    : await replaceAtomically(output, 0o600, (draft) => Promise.resolve(store(draft)));
}

/** Hashes passwords on every core but one, which is left for a server that may be running. */
async function hashAll(passwords: string[]): Promise<string[]> {
  const cores = Math.max(1, navigator.hardwareConcurrency - 1);
  const hashes: string[] = [];
  using task = new LongTask(passwords.length, "passwords");
  while (hashes.length < passwords.length) {
    await task.pause();
    const batch = passwords.slice(hashes.length, hashes.length + cores);
    task.done = hashes.push(...await Promise.all(batch.map(hashPassword)));
  }
  return hashes;
}
