import { existsSync } from "node:fs";
import { Argument } from "commander";
import { InputError, withErrorPlace } from "../../games/core/errors.ts";
import { formatCount } from "../../replays/reports/numbers.ts";
import { backUp, requireReplaceable } from "../../replays/store/db/backup.ts";
import { type CommandDefinition, defineCommand, type FlagValues } from "../flags/declare.ts";
import { db, json } from "../flags/shared.ts";
import { openDatabase } from "../lookup/database.ts";
import { replaceAtomically, requireNotDatabase } from "../process/files.ts";
import { catchInterrupts } from "../process/interrupt.ts";
import { print, printJson } from "../process/output.ts";

const FLAGS = {
  db,
  json,
};
type Flags = FlagValues<typeof FLAGS>;

export const command: CommandDefinition = defineCommand({
  arguments: [new Argument("<file>", "the copy, such as backup.db")],
  flags: FLAGS,
  run,
});

async function run(flags: Flags, output: string): Promise<void> {
  using db = await openDatabase(flags, "read");
  if (!existsSync(db.path) || Deno.statSync(db.path).size === 0) {
    throw new InputError(`there is no database at ${db.path} yet`);
  }
  requireNotDatabase(output, db.path);
  withErrorPlace(output, () => requireReplaceable(output));
  catchInterrupts();
  // The backup contains the password hashes, so it must not be more widely readable than the
  // original.
  const mode = Deno.statSync(db.path).mode! & 0o666 | 0o600;
  const sessions = await replaceAtomically(output, mode, (draft) => backUp(db, draft));
  if (flags.json) printJson({ output, sessions });
  else print(`Copied ${db.path} to ${output} (${formatCount(sessions, "session")}).`);
}
