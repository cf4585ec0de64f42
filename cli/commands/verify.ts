import { Argument } from "commander";
import { InputError, withErrorPlace } from "../../games/core/errors.ts";
import { ink } from "../../games/core/frame.ts";
import { formatCount } from "../../replays/reports/numbers.ts";
import { escapeControls } from "../../replays/screen/escape.ts";
import { StorageError } from "../../replays/session/errors.ts";
import type { Log } from "../../replays/session/log.ts";
import { describeMismatch, type Mismatch, verifyInBatches } from "../../replays/session/verify.ts";
import {
  damagedTables,
  readableSessionKeys,
  unlessDamaged,
} from "../../replays/store/db/damage.ts";
import { DAMAGED, DatabaseError } from "../../replays/store/db/errors.ts";
import { loadSession } from "../../replays/store/sessions/sessions.ts";
import {
  type CommandDefinition,
  defineCommand,
  type FlagValues,
  toggle,
} from "../flags/declare.ts";
import { SESSION_FLAGS } from "../flags/shared.ts";
import { openDatabase } from "../lookup/database.ts";
import { gameFinder } from "../lookup/games.ts";
import { isFilePath, loadLog, readRecordingFile } from "../lookup/sessions.ts";
import { filesAt } from "../process/files.ts";
import { enableGracefulStop, LongTask, runUntilStopped } from "../process/long-task.ts";
import { print, printError, printJson, printNote } from "../process/output.ts";

type Loader = () => Promise<Log> | Log | undefined;

const FLAGS = {
  all: toggle("--all", "every stored session"),
  ...SESSION_FLAGS,
};
type Flags = FlagValues<typeof FLAGS>;

export const command: CommandDefinition = defineCommand({
  arguments: [new Argument("[sessions...]", "ids, `last`, recording files, or folders of them")],
  flags: FLAGS,
  run,
});

async function run(flags: Flags, ...names: string[]): Promise<void> {
  if (names.length === 0 && !flags.all) {
    throw new InputError("name a session, such as `last`, or give --all");
  }
  const find = await gameFinder(flags);
  const failed: { session: string; mismatch?: Mismatch; error?: string }[] = [];
  let verified = 0;
  let steps = 0;
  let damage: DatabaseError | undefined;

  function fail(session: string, why: string): void {
    if (!flags.json) print(`${ink("red", "FAILED")} ${escapeControls(`${session}: ${why}`)}`);
  }

  async function check(task: LongTask, session: string, load: Loader): Promise<void> {
    try {
      const log = await load();
      if (!log) return;
      const mismatch = await task.runItem(
        verifyInBatches(withErrorPlace(session, () => find(log)), log),
      )
        .catch((error) => Promise.reject(error instanceof InputError ? error.at(session) : error));
      if (mismatch) {
        const name = isFilePath(session) ? session : log.id;
        failed.push({ session: name, mismatch });
        fail(name, describeMismatch(mismatch));
      } else {
        verified++;
        steps += log.steps;
      }
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      failed.push({ session, error: error.message });
      printError(error.message);
    } finally {
      task.done++;
    }
  }

  async function checkNamed(): Promise<void> {
    const all = names.flatMap((name) => isFilePath(name) ? filesAt(name, /\.jsonl$/i) : name);
    using task = new LongTask(all.length, "sessions");
    for (const name of all) {
      const load: Loader = () =>
        isFilePath(name) ? readRecordingFile(name, () => task.pause()) : loadLog(flags, name);
      await check(task, name, load);
    }
  }

  async function checkStored(): Promise<void> {
    using db = await openDatabase(flags, "salvage");
    const sessions = readableSessionKeys(db);
    using task = new LongTask(sessions.length, "sessions");
    const tables = await task.runItem(damagedTables(db, true));
    if (tables.length) damage = damageError(db.path, tables);
    else if (sessions.length === 0) {
      printNote(`There is no session in ${escapeControls(db.path)} yet.`);
    }
    for (const { id, key } of sessions) {
      await task.pause();
      await check(task, id, () => {
        const log = unlessDamaged(() => [loadSession(db, id, key)]);
        if (log) return log[0];
        damage ??= damageError(db.path, ["sessions"]);
        failed.push({ session: id, error: DAMAGED });
        fail(id, DAMAGED);
      });
    }
  }

  enableGracefulStop(flags);
  const completed = await runUntilStopped(async () => {
    await checkNamed();
    if (flags.all) await checkStored();
  });
  if (!completed) printNote("Stopped early, so the rest was not verified.");
  const completedWithoutDamage = completed && !damage;
  if (flags.json) printJson({ verified, failed });
  else if (completedWithoutDamage && failed.length === 0) {
    const total = `${formatCount(verified, "session")} verified (${formatCount(steps, "step")})`;
    print(`${ink("green", "OK")}: ${total}.`);
  } else if (!completedWithoutDamage || verified + failed.length > 1) {
    print(`${verified} verified, ${failed.length} failed.`);
  }
  if (damage) throw damage;
  if (failed.length) Deno.exitCode = failed.some(({ mismatch }) => mismatch) ? 1 : 2;
}

function damageError(path: string, tables: string[]): DatabaseError {
  const hint = `\`reprise import ${path} --db NEW.db\` saves all that can be read`;
  return new DatabaseError(path, new StorageError(`${DAMAGED}, in ${tables.join(", ")}; ${hint}`));
}
