import { Argument } from "commander";
import { InputError } from "../../games/core/errors.ts";
import { formatCount } from "../../replays/reports/numbers.ts";
import { escapeControls } from "../../replays/screen/escape.ts";
import { fullName } from "../../replays/session/names.ts";
import { challengeOf } from "../../replays/store/club/challenges.ts";
import { eraseSession } from "../../replays/store/club/erase.ts";
import { type CommandDefinition, defineCommand, type FlagValues } from "../flags/declare.ts";
import { db, json } from "../flags/shared.ts";
import { openDatabase } from "../lookup/database.ts";
import { findToErase, noteBytesRemain, noteSlowScrub } from "../lookup/erasing.ts";
import { isFilePath, loadLog } from "../lookup/sessions.ts";
import { print, printJson, printNote } from "../process/output.ts";

const FLAGS = {
  db,
  json,
};
type Flags = FlagValues<typeof FLAGS>;

export const command: CommandDefinition = defineCommand({
  arguments: [new Argument("<session>", "an id or its start, or `last`")],
  flags: FLAGS,
  run,
});

async function run(flags: Flags, name: string): Promise<void> {
  if (isFilePath(name)) {
    throw new InputError(`delete takes a stored session's id, not a file: ${name}`);
  }
  const log = await findToErase(flags, () => loadLog(flags, name));
  const { id, game, steps } = log;
  using db = await openDatabase(flags, "write");
  const challenge = challengeOf(db, id);
  const { accounts, whyBytesRemain } = eraseSession(db, log, noteSlowScrub);
  if (flags.json) printJson({ id });
  else print(`Deleted ${id} (${game}, ${formatCount(steps, "step")}).`);
  for (const { player, deleted } of accounts) {
    const result = deleted ? "came by import and had no other session, so it went too" : "stays";
    printNote(escapeControls(`The account of ${fullName(player)} ${result}.`));
  }
  if (challenge?.bots) {
    const next = challenge.open ? " until `eval` plays it again" : "";
    printNote(escapeControls(`The table of ${challenge.name} lacks that game${next}.`));
  }
  if (whyBytesRemain) noteBytesRemain(whyBytesRemain);
}
