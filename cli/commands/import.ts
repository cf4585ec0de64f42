import { existsSync } from "node:fs";
import { Argument } from "commander";
import { at, InputError } from "../../games/core/errors.ts";
import type { Game } from "../../games/core/game.ts";
import { counted } from "../../replays/reports/numbers.ts";
import { escapeControls } from "../../replays/screen/escape.ts";
import { VerificationError } from "../../replays/session/errors.ts";
import type { Log } from "../../replays/session/log.ts";
import { fullName, readPlayer } from "../../replays/session/names.ts";
import { listPlayers } from "../../replays/store/club/players.ts";
import { damagedTables, namedSessions, unlessDamaged } from "../../replays/store/db/damage.ts";
import { Database } from "../../replays/store/db/database.ts";
import { DatabaseError } from "../../replays/store/db/errors.ts";
import { type Imported, Importer, importPlayer } from "../../replays/store/sessions/import.ts";
import { loadSession } from "../../replays/store/sessions/sessions.ts";
import { type CommandDefinition, defineCommand } from "../flags/declare.ts";
import { SESSION_FLAGS, type SessionFlags } from "../flags/shared.ts";
import { openDatabase } from "../lookup/database.ts";
import { gameFinder } from "../lookup/games.ts";
import { readRecordingFile } from "../lookup/sessions.ts";
import { filesAt, isSameFile } from "../process/files.ts";
import { completes, LongTask, stopGently } from "../process/long-task.ts";
import { complain, note, print, printJson } from "../process/output.ts";

const NAMES = /\.(jsonl|db|sqlite3?)$/i;
const HANDING_IN = "A copy of a database that is in use can lack its latest games; " +
  "`reprise backup` makes a whole one.";

export const command: CommandDefinition = defineCommand({
  arguments: [new Argument("<paths...>", "recordings, reprise databases, or folders of them")],
  flags: SESSION_FLAGS,
  run,
});

async function run(flags: SessionFlags, ...paths: string[]): Promise<void> {
  const find = await gameFinder(flags);
  using db = await openDatabase(flags, "write");
  stopGently(flags);
  const intake = new Intake(db, find);
  const whole = await completes(() => intake.addPaths(paths));
  intake.importer.flush();

  const { counts, refused, credited, removed } = intake;
  if (removed) note(`Left out ${counted(removed, "session")} of players who were removed.`);
  for (const [player, sessions] of credited) {
    note(
      escapeControls(
        `Credited ${counted(sessions, "ranked session")} to the account of ${player}.`,
      ),
    );
  }
  if (!whole) note("Stopped early. The same command adds the rest.");
  if (flags.json) return printJson({ ...counts, refused });
  const { added, extended, known } = counts;
  print(`Added ${added}, extended ${extended}, already here ${known}, refused ${refused.length}.`);
}

/** One run of the command, and its tally. */
class Intake {
  readonly counts = { added: 0, extended: 0, known: 0 };
  readonly refused: { source: string; reason: string }[] = [];
  /** The ranked sessions that each account of this database has gained. */
  readonly credited = new Map<string, number>();
  /** The sessions that were left out because their players have been removed. */
  removed = 0;
  readonly importer: Importer;

  constructor(readonly db: Database, readonly find: (log: Log) => Game) {
    this.importer = new Importer(db);
  }

  async addPaths(paths: string[]): Promise<void> {
    for (const path of paths) {
      await this.#attempt(path, async () => {
        const files = filesAt(path, NAMES).filter((file) => !isSameFile(file, this.db.path));
        using task = new LongTask(files.length, "files");
        for (const file of files) {
          await this.#attempt(file, async () => {
            if (isDatabase(file)) await this.#addDatabase(file);
            else await this.#add(task, file, await readRecordingFile(file, () => task.pause()));
          });
          task.done++;
        }
      });
    }
  }

  async #addDatabase(path: string): Promise<void> {
    using other = theirs(path, () => new Database(path, "salvage"));
    const players = theirs(path, () => unlessDamaged(() => listPlayers(other))) ?? [];
    const sessions = theirs(path, () => namedSessions(other));
    using task = new LongTask(sessions.length, "sessions");
    const damaged = await task.perform(damagedTables(other));
    if (damaged.length) {
      this.#refuse(path, new InputError(`${path}: it is damaged, in ${damaged.join(", ")}`));
    } else if (sessions.length === 0) {
      note(escapeControls(`${path} holds no session. ${HANDING_IN}`));
    }
    for (const player of players) {
      await task.pause();
      await this.#attempt(path, () => {
        const tidy = at(`${path}, a player`, () => readPlayer(player));
        importPlayer(this.db, tidy, player.sinceMs);
      });
    }
    for (const { id, key } of sessions) {
      const source = `${path}, session ${id}`;
      await task.pause();
      await this.#attempt(source, async () => {
        const log = theirs(source, () => loadSession(other, id, key));
        if (log) await this.#add(task, source, log);
      });
      task.done++;
    }
  }

  async #add(task: LongTask, source: string, log: Log): Promise<void> {
    try {
      const report = (imported: Imported): void => this.#count(source, log.id, imported);
      await task.perform(this.importer.add(this.find(log), log, report));
    } catch (error) {
      throw error instanceof InputError ? error.at(source) : error;
    }
  }

  #count(source: string, id: string, { fate, copies, credited }: Imported): void {
    if (fate instanceof InputError) return this.#refuse(source, fate.at(source));
    if (fate === "removed") this.removed++;
    else this.counts[fate]++;
    if (copies) {
      const { ranked, duplicate } = copies, other = ranked === id ? duplicate : ranked;
      note(
        escapeControls(`${source}: the same game as session ${other}; only ${ranked} is ranked.`),
      );
    }
    for (const player of credited?.map(fullName) ?? []) {
      this.credited.set(player, (this.credited.get(player) ?? 0) + 1);
    }
  }

  /** Bad input refuses `source` alone. Trouble with our own database ends the import. */
  async #attempt(source: string, work: () => void | Promise<void>): Promise<void> {
    try {
      await work();
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      // The sessions before it may have conflicts to report, which belong first.
      this.importer.flush();
      this.#refuse(source, error);
    }
  }

  #refuse(source: string, error: InputError): void {
    this.refused.push({ source, reason: error.message });
    complain(`refused ${error.message}`);
    Deno.exitCode = error instanceof VerificationError ? 1 : Deno.exitCode || 2;
  }
}

/** Trouble with a database that is being imported is bad input. */
function theirs<T>(source: string, read: () => T): T {
  try {
    return read();
  } catch (error) {
    throw error instanceof DatabaseError ? new InputError(`${source}: ${error.reason}`) : error;
  }
}

function isDatabase(path: string): boolean {
  if (!existsSync(path) || !Deno.statSync(path).isFile) return false;
  using file = at(path, () => Deno.openSync(path));
  const start = new Uint8Array(15);
  file.readSync(start);
  return new TextDecoder().decode(start) === "SQLite format 3";
}
