import { existsSync } from "node:fs";
import { at, InputError, messageOf } from "../../games/errors.ts";
import { StorageError, VerificationError } from "../../replays/errors.ts";
import type { Log } from "../../replays/log.ts";
import { readPlayer } from "../../replays/names.ts";
import { inert } from "../../replays/screen/inert.ts";
import { Database } from "../../replays/store/database.ts";
import { importSession } from "../../replays/store/import.ts";
import { listPlayers, notePlayer } from "../../replays/store/players.ts";
import { copiesOf } from "../../replays/store/ranking.ts";
import { loadSession, sessionIds } from "../../replays/store/sessions.ts";
import { filesAt, isSameFile } from "../files.ts";
import type { Flags } from "../flags.ts";
import { gameFinder, openDatabase, readRecordingFile } from "../open.ts";
import { complain, note, print, printJson } from "../output.ts";

const NAMES = /\.(jsonl|db|sqlite3?)$/i;

export async function run(flags: Flags, ...paths: string[]): Promise<void> {
  const find = await gameFinder(flags);
  using db = await openDatabase(flags, "write");
  const counts = { added: 0, extended: 0, known: 0 };
  const refused: { source: string; reason: string }[] = [];

  /** Bad input refuses `source` alone. Trouble with our own database ends the import. */
  async function attempt(source: string, work: () => void | Promise<void>): Promise<void> {
    try {
      await work();
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      refused.push({ source, reason: error.message });
      complain(`refused ${error.message}`);
      Deno.exitCode = error instanceof VerificationError ? 1 : Deno.exitCode || 2;
    }
  }

  function add(source: string, log: Log): void {
    const result = at(source, () => importSession(db, find(log), log));
    counts[result]++;
    const copies = result !== "known" && log.freshSeed ? copiesOf(db, log) : [];
    if (copies.length > 1 && copies.includes(log.id)) {
      const other = copies.find((id) => id !== log.id);
      note(inert(`${source}: the same game as session ${other}; only ${copies[0]} is ranked.`));
    }
  }

  async function addDatabase(path: string): Promise<void> {
    using other = theirs(path, () => new Database(path, "read"));
    for (const player of theirs(path, () => listPlayers(other))) {
      await attempt(path, () => {
        notePlayer(db, at(`${path}, a player`, () => readPlayer(player)), player.sinceMs);
      });
    }
    for (const id of theirs(path, () => sessionIds(other))) {
      const source = `${path}, session ${id}`;
      await attempt(source, () => {
        const log = theirs(source, () => loadSession(other, id));
        if (log) add(source, log);
      });
    }
  }

  for (const path of paths) {
    await attempt(path, async () => {
      for (const file of filesAt(path, NAMES).filter((file) => !isSameFile(file, db.path))) {
        await attempt(file, async () => {
          if (isDatabase(file)) await addDatabase(file);
          else add(file, await readRecordingFile(file));
        });
      }
    });
  }
  if (flags.json) return printJson({ ...counts, refused });
  const { added, extended, known } = counts;
  print(`Added ${added}, extended ${extended}, already here ${known}, refused ${refused.length}.`);
}

/** Trouble with a database that is being imported is bad input. */
function theirs<T>(source: string, read: () => T): T {
  try {
    return read();
  } catch (error) {
    if (!(error instanceof StorageError)) throw error;
    throw new InputError(`${source}: ${messageOf(error).replace(/^cannot use .*?: /, "")}`);
  }
}

function isDatabase(path: string): boolean {
  if (!existsSync(path) || !Deno.statSync(path).isFile) return false;
  using file = at(path, () => Deno.openSync(path));
  const start = new Uint8Array(15);
  file.readSync(start);
  return new TextDecoder().decode(start) === "SQLite format 3";
}
