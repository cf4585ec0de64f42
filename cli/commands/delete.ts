import { InputError } from "../../games/errors.ts";
import { fullName } from "../../replays/names.ts";
import { inert } from "../../replays/screen/inert.ts";
import { eraseSession } from "../../replays/store/erase.ts";
import type { Flags } from "../flags.ts";
import { loadLog, namesFile, openDatabase } from "../open.ts";
import { counted, note, print, printJson } from "../output.ts";

export async function run(flags: Flags, name: string): Promise<void> {
  if (namesFile(name)) {
    throw new InputError(`delete takes a stored session's id, not a file: ${name}`);
  }
  const log = await loadLog(flags, name), { id, game, steps } = log;
  using db = await openDatabase(flags, "write");
  const { accounts, trouble } = eraseSession(db, log);
  if (flags.json) printJson({ id });
  else print(`Deleted ${id} (${game}, ${counted(steps, "step")}).`);
  for (const { player, went } of accounts) {
    const fate = went ? "came by import and had no other session, so it went too" : "stays";
    note(inert(`The account of ${fullName(player)} ${fate}.`));
  }
  if (trouble) note(inert(`Some of the session's bytes may remain in the file: ${trouble}.`));
}
