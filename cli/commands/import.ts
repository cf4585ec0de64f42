import { existsSync } from "node:fs";
import { Argument } from "commander";
import { InputError, withErrorPlace } from "../../games/core/errors.ts";
import type { Game } from "../../games/core/game.ts";
import { formatCount } from "../../replays/reports/numbers.ts";
import { escapeControls } from "../../replays/screen/escape.ts";
import { VerificationError } from "../../replays/session/errors.ts";
import type { Log } from "../../replays/session/log.ts";
import { fullName, readPlayer } from "../../replays/session/names.ts";
import { listPlayers } from "../../replays/store/club/players.ts";
import {
  damagedTables,
  readableSessionKeys,
  unlessDamaged,
} from "../../replays/store/db/damage.ts";
import { Database } from "../../replays/store/db/database.ts";
import { DatabaseError } from "../../replays/store/db/errors.ts";
import { Importer, importPlayer, type ImportResult } from "../../replays/store/sessions/import.ts";
import { loadSession } from "../../replays/store/sessions/sessions.ts";
import { type CommandDefinition, defineCommand } from "../flags/declare.ts";
import { SESSION_FLAGS, type SessionFlags } from "../flags/shared.ts";
import { openDatabase } from "../lookup/database.ts";
import { gameFinder } from "../lookup/games.ts";
import { readRecordingFile } from "../lookup/sessions.ts";
import { filesAt, isSameFile } from "../process/files.ts";
import { enableGracefulStop, LongTask, runUntilStopped } from "../process/long-task.ts";
import { print, printError, printJson, printNote } from "../process/output.ts";

const IMPORTABLE_FILE = /\.(jsonl|db|sqlite3?)$/i;
const BACKUP_HINT = "A copy of a database that is in use can lack its latest games; " +
  "`reprise backup` makes a whole one.";

export const command: CommandDefinition = defineCommand({
  arguments: [new Argument("<paths...>", "recordings, reprise databases, or folders of them")],
  flags: SESSION_FLAGS,
  run,
});

async function run(flags: SessionFlags, ...paths: string[]): Promise<void> {
  const find = await gameFinder(flags);
  using db = await openDatabase(flags, "write");
  enableGracefulStop(flags);
  const job = new ImportJob(db, find);
  const completed = await runUntilStopped(() => job.addPaths(paths));
  job.importer.flush();

  const { counts, refused, credited, removed } = job;
  if (removed) {
    printNote(`Left out ${formatCount(removed, "session")} of players who were removed.`);
  }
  for (const [player, sessions] of credited) {
    printNote(
      escapeControls(
        `Credited ${formatCount(sessions, "ranked session")} to the account of ${player}.`,
      ),
    );
  }
  if (!completed) printNote("Stopped early. The same command adds the rest.");
  if (flags.json) return printJson({ ...counts, refused });
  const { added, extended, known } = counts;
  print(`Added ${added}, extended ${extended}, already here ${known}, refused ${refused.length}.`);
}

/** One invocation of `import`, with its running totals. */
class ImportJob {
  readonly counts = { added: 0, extended: 0, known: 0 };
  readonly refused: { source: string; reason: string }[] = [];
  /** The number of ranked sessions that each local account has gained, by full name. */
  readonly credited = new Map<string, number>();
  /** The number of sessions skipped because their players were removed. */
  removed = 0;
  readonly importer: Importer;

  constructor(readonly db: Database, readonly find: (log: Log) => Game) {
    this.importer = new Importer(db);
  }

  async addPaths(paths: string[]): Promise<void> {
    for (const path of paths) {
      await this.#tryImport(path, async () => {
        const files = filesAt(path, IMPORTABLE_FILE).filter((file) =>
          !isSameFile(file, this.db.path)
        );
        using task = new LongTask(files.length, "files");
        for (const file of files) {
          await this.#tryImport(file, async () => {
            if (isDatabase(file)) await this.#addDatabase(file);
            else await this.#add(task, file, await readRecordingFile(file, () => task.pause()));
          });
          task.done++;
        }
      });
    }
  }

  async #addDatabase(path: string): Promise<void> {
    using other = readSource(path, () => new Database(path, "salvage"));
    const players = readSource(path, () => unlessDamaged(() => listPlayers(other))) ?? [];
    const sessions = readSource(path, () => readableSessionKeys(other));
    using task = new LongTask(sessions.length, "sessions");
    const damaged = await task.runItem(damagedTables(other));
    if (damaged.length) {
      this.#refuse(path, new InputError(`${path}: it is damaged, in ${damaged.join(", ")}`));
    } else if (sessions.length === 0) {
      printNote(escapeControls(`${path} holds no session. ${BACKUP_HINT}`));
    }
    for (const player of players) {
      await task.pause();
      await this.#tryImport(path, () => {
        const valid = withErrorPlace(`${path}, a player`, () => readPlayer(player));
        importPlayer(this.db, valid, player.sinceMs);
      });
    }
    for (const { id, key } of sessions) {
      const source = `${path}, session ${id}`;
      await task.pause();
      await this.#tryImport(source, async () => {
        const log = readSource(source, () => loadSession(other, id, key));
        if (log) await this.#add(task, source, log);
      });
      task.done++;
    }
  }

  async #add(task: LongTask, source: string, log: Log): Promise<void> {
    try {
      const report = (imported: ImportResult): void => this.#count(source, log.id, imported);
      await task.runItem(this.importer.add(this.find(log), log, report));
    } catch (error) {
      throw error instanceof InputError ? error.at(source) : error;
    }
  }

  #count(source: string, id: string, { status, copies, credited }: ImportResult): void {
    if (status instanceof InputError) return this.#refuse(source, status.at(source));
    if (status === "removed") this.removed++;
    else this.counts[status]++;
    if (copies) {
      const { ranked, duplicate } = copies;
      const other = ranked === id ? duplicate : ranked;
      printNote(
        escapeControls(`${source}: the same game as session ${other}; only ${ranked} is ranked.`),
      );
    }
    for (const player of credited?.map(fullName) ?? []) {
      this.credited.set(player, (this.credited.get(player) ?? 0) + 1);
    }
  }

  /**
   * Runs `work`. Bad input rejects only `source`; an error in the target database ends the import.
   */
  async #tryImport(source: string, work: () => void | Promise<void>): Promise<void> {
    try {
      await work();
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      // Flush first, so that conflicts in earlier sessions are reported before this error.
      this.importer.flush();
      this.#refuse(source, error);
    }
  }

  #refuse(source: string, error: InputError): void {
    this.refused.push({ source, reason: error.message });
    printError(`refused ${error.message}`);
    Deno.exitCode = error instanceof VerificationError ? 1 : Deno.exitCode || 2;
  }
}

/** Runs `read` on a database being imported, and reports its errors as bad input. */
function readSource<T>(source: string, read: () => T): T {
  try {
    return read();
  } catch (error) {
    throw error instanceof DatabaseError ? new InputError(`${source}: ${error.reason}`) : error;
  }
}

function isDatabase(path: string): boolean {
  if (!existsSync(path) || !Deno.statSync(path).isFile) return false;
  using file = withErrorPlace(path, () => Deno.openSync(path));
  const start = new Uint8Array(15);
  file.readSync(start);
  return new TextDecoder().decode(start) === "SQLite format 3";
}
