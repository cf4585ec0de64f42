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
import { readableSessionKeys, unlessDamaged } from "../../replays/store/db/damage.ts";
import { Database } from "../../replays/store/db/database.ts";
import { Importer, importPlayer, type ImportResult } from "../../replays/store/sessions/import.ts";
import { type CommandDefinition, defineCommand, type FlagValues } from "../flags/declare.ts";
import { SESSION_FLAGS, type SessionFlags } from "../flags/shared.ts";
import { openDatabase } from "../lookup/database.ts";
import { gameFinder } from "../lookup/games.ts";
import { filesAt, isSameFile } from "../process/files.ts";
import { enableGracefulStop, LongTask, runUntilStopped } from "../process/long-task.ts";
import { print, printError, printJson, printNote } from "../process/output.ts";
import { jobsFlag, Pool } from "../process/pool.ts";
import { type Checked, type ImportItem, job, readSource, sourceOf } from "./import/job.ts";
import { type PartDetails, PartImport, readPartDetails, summaryLines } from "./import/parts.ts";

const IMPORTABLE_FILE = /\.(jsonl|db|sqlite3?)$/i;
const BACKUP_HINT = "A copy of a database that is in use can lack its latest games; " +
  "`reprise backup` makes a whole one.";

const FLAGS = { jobs: jobsFlag, ...SESSION_FLAGS };
type Flags = FlagValues<typeof FLAGS>;

export const command: CommandDefinition = defineCommand({
  arguments: [new Argument("<paths...>", "recordings, reprise databases, or folders of them")],
  flags: FLAGS,
  run,
});

async function run(flags: Flags, ...paths: string[]): Promise<void> {
  const find = await gameFinder(flags);
  using db = await openDatabase(flags, "write");
  enableGracefulStop(flags);
  using pool = await Pool.open(job, flags, flags.jobs);
  const totals = new Import(db, find, pool);
  const completed = await runUntilStopped(() => totals.addPaths(paths));
  totals.importer.flush();

  const { counts, refused, credited, removed } = totals;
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
  const contests = totals.parts.summaries;
  if (flags.json) return printJson({ ...counts, refused, ...contests.length > 0 && { contests } });
  const { added, extended, known } = counts;
  print(`Added ${added}, extended ${extended}, already here ${known}, refused ${refused.length}.`);
  for (const summary of contests) print(...summaryLines(summary));
}

/** One invocation of `import`, with its running totals. */
class Import {
  readonly counts = { added: 0, extended: 0, known: 0 };
  readonly refused: { source: string; reason: string }[] = [];
  /** The number of ranked sessions that each local account has gained, by full name. */
  readonly credited = new Map<string, number>();
  /** The number of sessions skipped because their players were removed. */
  removed = 0;
  readonly importer: Importer;
  readonly parts: PartImport;

  constructor(
    readonly db: Database,
    readonly find: (log: Log) => Game,
    readonly pool: Pool<SessionFlags, ImportItem, Checked>,
  ) {
    this.importer = new Importer(db);
    this.parts = new PartImport(db);
  }

  async addPaths(paths: string[]): Promise<void> {
    // Recordings that follow one another go to the pool together.
    const recordings: ImportItem[] = [];
    const addRecordings = async (): Promise<void> => {
      using task = new LongTask(recordings.length, "files");
      await this.#addItems(recordings.splice(0), task);
    };
    const tryInOrder = async (source: string, work: () => Promise<void>): Promise<void> => {
      await this.#tryImport(source, () =>
        work().catch(async (error) => {
          if (error instanceof InputError) await addRecordings();
          throw error;
        }));
    };
    using search = new LongTask(undefined, "files");
    for (const path of paths) {
      await tryInOrder(path, async () => {
        for (const file of filesAt(path, IMPORTABLE_FILE)) {
          await search.pause();
          search.done++;
          if (isSameFile(file, this.db.path)) continue;
          await tryInOrder(file, async () => {
            if (!isDatabase(file)) return void recordings.push({ name: file });
            await addRecordings();
            await this.#addDatabase(file);
          });
        }
      });
    }
    await addRecordings();
    this.importer.flush();
    await this.parts.countGames();
  }

  async #addDatabase(path: string): Promise<void> {
    const { players, sessions, details } = readSource(path, () => {
      using other = new Database(path, "salvage");
      const players = unlessDamaged(() => listPlayers(other)) ?? [];
      return { players, sessions: readableSessionKeys(other), details: readPartDetails(other) };
    });
    this.#flushForContests(details);
    this.parts.beginSource(path, details);
    const items = [{ db: path }, ...sessions.map((session) => ({ db: path, ...session }))];
    using task = new LongTask(sessions.length, "sessions");
    await this.#addItems(items, task, async (damaged) => {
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
    });
    this.#flushForContests(details);
    this.parts.endSource();
  }

  /** A contest's game is judged when it is stored, by the source that is open then. */
  #flushForContests({ contests }: PartDetails): void {
    if (contests.length > 0) this.importer.flush();
  }

  /** Stores the sessions that the pool verifies. `afterCheck` gets a database's damaged tables. */
  async #addItems(
    items: ImportItem[],
    task: LongTask,
    afterCheck?: (damaged: string[]) => Promise<void>,
  ): Promise<void> {
    for await (const [item, { log, damaged, error, isMismatch }] of this.pool.map(items, task)) {
      const source = sourceOf(item);
      if (damaged) await afterCheck!(damaged);
      await this.#tryImport(source, async () => {
        if (error) throw new (isMismatch ? VerificationError : InputError)(error);
        if (log) await this.#add(task, source, log);
      });
      if (!damaged) task.done++;
    }
  }

  async #add(task: LongTask, source: string, log: Log): Promise<void> {
    try {
      const game = this.find(log);
      const report = (imported: ImportResult): void => this.#count(source, game, log, imported);
      await task.runItem(this.importer.addVerified(game, log, report));
    } catch (error) {
      throw error instanceof InputError ? error.at(source) : error;
    }
  }

  #count(source: string, game: Game, log: Log, { status, copies, credited }: ImportResult): void {
    if (status instanceof InputError) return this.#refuse(source, status.at(source));
    if (status === "removed") this.removed++;
    else {
      this.counts[status]++;
      this.parts.add(game, log);
    }
    if (copies) {
      const { ranked, duplicate } = copies;
      const other = ranked === log.id ? duplicate : ranked;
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

function isDatabase(path: string): boolean {
  if (!existsSync(path) || !Deno.statSync(path).isFile) return false;
  using file = withErrorPlace(path, () => Deno.openSync(path));
  const start = new Uint8Array(15);
  file.readSync(start);
  return new TextDecoder().decode(start) === "SQLite format 3";
}
