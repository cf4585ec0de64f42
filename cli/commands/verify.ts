import { Argument } from "commander";
import { InputError } from "../../games/core/errors.ts";
import { ink } from "../../games/core/frame.ts";
import { formatCount } from "../../replays/reports/numbers.ts";
import { escapeControls } from "../../replays/screen/escape.ts";
import { StorageError } from "../../replays/session/errors.ts";
import { describeMismatch, type Mismatch } from "../../replays/session/verify.ts";
import { DAMAGED, DatabaseError } from "../../replays/store/db/errors.ts";
import {
  type CommandDefinition,
  defineCommand,
  type FlagValues,
  toggle,
} from "../flags/declare.ts";
import { SESSION_FLAGS } from "../flags/shared.ts";
import { storedItems } from "../lookup/session-items.ts";
import { isFilePath } from "../lookup/sessions.ts";
import { filesAt, filesIn, isFolder } from "../process/files.ts";
import { enableGracefulStop, LongTask, runUntilStopped } from "../process/long-task.ts";
import { print, printError, printJson, printNote } from "../process/output.ts";
import { jobsFlag, Pool } from "../process/pool.ts";
import { type CrashVerdict, job, type Verdict } from "./verify/job.ts";

const FLAGS = {
  all: toggle("--all", "every stored session"),
  jobs: jobsFlag,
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
  using pool = await Pool.open(job, flags, flags.jobs);
  const failed: { session: string; mismatch?: Mismatch; error?: string }[] = [];
  const crashes: (Omit<CrashVerdict, "place"> & { session: string })[] = [];
  const scripts: string[] = [];
  let verified = 0;
  let steps = 0;
  let damage: DatabaseError | undefined;

  function fail(session: string, why: string): void {
    if (!flags.json) print(`${ink("red", "FAILED")} ${escapeControls(`${session}: ${why}`)}`);
  }

  function report(session: string, { id, mismatch, error, crash, ...verdict }: Verdict): void {
    const name = isFilePath(session) ? session : id ?? session;
    if (error !== undefined) {
      failed.push({ session, error });
      printError(error);
    } else if (mismatch) {
      failed.push({ session: name, mismatch });
      fail(name, describeMismatch(mismatch));
    } else if (verdict.steps !== undefined) {
      verified++;
      steps += verdict.steps;
    }
    if (!crash) return;
    const { place: _place, ...fields } = crash;
    crashes.push({ session: name, ...fields });
    if (!flags.json) print(...describeCrash(name, crash));
  }

  async function checkNamed(): Promise<void> {
    for (const folder of names.filter((name) => isFilePath(name) && isFolder(name))) {
      const found = filesIn(folder, /\.(txt|script)$/i);
      if (found.length === 0) continue;
      scripts.push(...found);
      const files = formatCount(found.length, "text file");
      const hint = `\`reprise test ${folder}\` runs scripts too`;
      printNote(
        escapeControls(`Skipped ${files}, since only recordings can be verified; ${hint}.`),
      );
    }
    const all = names.flatMap((name) => isFilePath(name) ? filesAt(name, /\.jsonl$/i) : name);
    using task = new LongTask(all.length, "sessions");
    for await (const [{ name }, verdict] of pool.map(all.map((name) => ({ name })), task)) {
      report(name, verdict);
      task.done++;
    }
  }

  async function checkStored(): Promise<void> {
    const { path, sessions } = await storedItems(flags);
    using task = new LongTask(sessions.length, "sessions");
    for await (const [item, verdict] of pool.map([{ db: path }, ...sessions], task)) {
      if (!("id" in item)) {
        if (verdict.damaged?.length) damage = damageError(path, verdict.damaged);
        else if (sessions.length === 0) {
          printNote(`There is no session in ${escapeControls(path)} yet.`);
        }
        continue;
      }
      task.done++;
      if (verdict.damaged) {
        damage ??= damageError(path, verdict.damaged);
        failed.push({ session: item.id, error: DAMAGED });
        fail(item.id, DAMAGED);
      } else report(item.id, verdict);
    }
  }

  enableGracefulStop(flags);
  const completed = await runUntilStopped(async () => {
    await checkNamed();
    if (flags.all) await checkStored();
  });
  if (!completed) printNote("Stopped early, so the rest was not verified.");
  const completedWithoutDamage = completed && !damage;
  const crashing = crashes.filter(({ stillCrashes }) => stillCrashes).length;
  const still = crashing ? `; ${crashing} still ${crashing === 1 ? "crashes" : "crash"}` : "";
  if (flags.json) {
    printJson({
      verified,
      failed,
      ...crashes.length && { crashes },
      ...scripts.length && { skipped: scripts },
    });
  } else if (completedWithoutDamage && failed.length === 0) {
    const total = `${formatCount(verified, "session")} verified (${formatCount(steps, "step")})`;
    print(crashing ? `${total}${still}.` : `${ink("green", "OK")}: ${total}.`);
  } else if (!completedWithoutDamage || verified + failed.length > 1) {
    print(`${verified} verified, ${failed.length} failed${still}.`);
  }
  if (damage) throw damage;
  if (failed.length) Deno.exitCode = failed.some(({ mismatch }) => mismatch) ? 1 : 2;
}

function describeCrash(session: string, crash: CrashVerdict): string[] {
  const { place, stillCrashes, message, stack } = crash;
  const [label, text] = stillCrashes
    ? [ink("red", "CRASHES"), `it still crashes ${place}: ${message}`]
    : stillCrashes === null
    ? [ink("yellow", "CRASHED"), `it crashed ${place}, and the answer that did it was not kept`]
    : [ink("green", "MENDED"), `it crashed ${place}, and no longer does`];
  return [
    `${label} ${escapeControls(`${session}: ${text}`.replace(/\s*\n\s*/g, " "))}`,
    ...stack.map((frame) => escapeControls(`  ${frame}`)),
  ];
}

function damageError(path: string, tables: string[]): DatabaseError {
  const hint = `\`reprise import ${path} --db NEW.db\` saves all that can be read`;
  return new DatabaseError(path, new StorageError(`${DAMAGED}, in ${tables.join(", ")}; ${hint}`));
}
