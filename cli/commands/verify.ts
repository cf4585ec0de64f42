import { at, InputError } from "../../games/errors.ts";
import { ink } from "../../games/frame.ts";
import type { Log } from "../../replays/log.ts";
import { inert } from "../../replays/screen/inert.ts";
import { loadSession, sessionIds } from "../../replays/store/sessions.ts";
import { describeMismatch, type Mismatch, verify } from "../../replays/verify.ts";
import { filesAt } from "../files.ts";
import type { Flags } from "../flags.ts";
import { gameFinder, loadLog, namesFile, openDatabase } from "../open.ts";
import { complain, counted, note, print, printJson } from "../output.ts";

export async function run(flags: Flags, ...names: string[]): Promise<void> {
  if (names.length === 0 && !flags.all) {
    throw new InputError("name a session, such as `last`, or give --all");
  }
  const find = await gameFinder(flags);
  const failed: { session: string; mismatch?: Mismatch; error?: string }[] = [];
  let verified = 0, steps = 0;

  async function check(session: string, load: () => Promise<Log> | Log | undefined): Promise<void> {
    try {
      const log = await load();
      if (!log) return;
      const mismatch = verify(at(session, () => find(log)), log);
      if (mismatch) {
        const name = namesFile(session) ? session : log.id;
        failed.push({ session: name, mismatch });
        if (!flags.json) {
          print(`${ink("red", "FAILED")} ${inert(`${name}: ${describeMismatch(mismatch)}`)}`);
        }
      } else {
        verified++;
        steps += log.steps;
      }
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      failed.push({ session, error: error.message });
      complain(error.message);
    }
  }

  for (const name of names.flatMap((name) => namesFile(name) ? filesAt(name, /\.jsonl$/i) : name)) {
    await check(name, () => loadLog(flags, name));
  }
  if (flags.all) {
    using db = await openDatabase(flags, "read");
    const ids = sessionIds(db);
    if (ids.length === 0) note(`There is no session in ${inert(db.path)} yet.`);
    for (const id of ids) await check(id, () => loadSession(db, id));
  }
  if (flags.json) printJson({ verified, failed });
  else if (failed.length === 0) {
    const total = `${counted(verified, "session")} verified (${counted(steps, "step")})`;
    print(`${ink("green", "OK")}: ${total}.`);
  } else if (verified + failed.length > 1) print(`${verified} verified, ${failed.length} failed.`);
  if (failed.length) Deno.exitCode = failed.some(({ mismatch }) => mismatch) ? 1 : 2;
}
