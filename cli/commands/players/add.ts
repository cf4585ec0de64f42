import { existsSync } from "node:fs";
import { Argument } from "commander";
import { InputError } from "../../../games/core/errors.ts";
import { lines, megabytes } from "../../../replays/formats/lines.ts";
import { boardText } from "../../../replays/reports/board.ts";
import { formatCount } from "../../../replays/reports/numbers.ts";
import { escapeControls } from "../../../replays/screen/escape.ts";
import { fullName, type Player, playerKey } from "../../../replays/session/names.ts";
import { hashPassword, newPassword } from "../../../replays/store/club/passwords.ts";
import { findAccount, register } from "../../../replays/store/club/players.ts";
import {
  type CommandDefinition,
  defineCommand,
  flag,
  type FlagValues,
} from "../../flags/declare.ts";
import { db, json, outputFlag } from "../../flags/shared.ts";
import { openDatabase } from "../../lookup/database.ts";
import { fileBytes } from "../../process/file-bytes.ts";
import { replaceAtomically } from "../../process/files.ts";
import { LongTask } from "../../process/long-task.ts";
import { print, printJson, printNote } from "../../process/output.ts";
import { table } from "../../terminal/table.ts";
import { readClassList, readFullName } from "./class-list.ts";

const SOURCES = new Argument("<players...>", '"NAME, CITY", or a class list in a CSV file');

const FLAGS = {
  city: flag("--city <city>", "the city or team of those who are given none"),
  output: outputFlag("write the passwords to a new CSV file"),
  db,
  json,
};

export const command: CommandDefinition = defineCommand({
  arguments: [SOURCES],
  flags: FLAGS,
  run: add,
});

async function add(flags: FlagValues<typeof FLAGS>, ...sources: string[]): Promise<void> {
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
