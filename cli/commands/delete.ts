import { InputError } from "../../games/errors.ts";
import { deleteSession } from "../../replays/store/sessions.ts";
import type { Flags } from "../flags.ts";
import { loadLog, namesFile, openDatabase } from "../open.ts";
import { counted, print, printJson } from "../output.ts";

export async function run(flags: Flags, name: string): Promise<void> {
  if (namesFile(name)) {
    throw new InputError(`delete takes a stored session's id, not a file: ${name}`);
  }
  const { id, game, steps } = await loadLog(flags, name);
  using db = await openDatabase(flags, "write");
  deleteSession(db, id);
  if (flags.json) printJson({ id });
  else print(`Deleted ${id} (${game}, ${counted(steps, "step")}).`);
}
