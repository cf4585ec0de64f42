import { Argument } from "commander";
import { InputError } from "../../../games/core/errors.ts";
import { formatCount } from "../../../replays/reports/numbers.ts";
import { escapeControls } from "../../../replays/screen/escape.ts";
import { fullName, type Player, playerKey } from "../../../replays/session/names.ts";
import { findAccount } from "../../../replays/store/club/players.ts";
import { renamePlayer } from "../../../replays/store/club/renames.ts";
import {
  type CommandDefinition,
  defineCommand,
  type FlagValues,
  toggle,
} from "../../flags/declare.ts";
import { db, json } from "../../flags/shared.ts";
import { requireAccount } from "../../lookup/club.ts";
import { openDatabase } from "../../lookup/database.ts";
import { print, printJson } from "../../process/output.ts";
import { confirm } from "../../terminal/confirm.ts";
import { PLAYER } from "./arguments.ts";
import { readFullName } from "./full-name.ts";

const NEW_NAME = new Argument("<new>", '"NAME, CITY", or a name to go with the same city');

const FLAGS = { yes: toggle("-y, --yes", "do not ask before merging two players"), db, json };
type Flags = FlagValues<typeof FLAGS>;

export const command: CommandDefinition = defineCommand({
  arguments: [PLAYER, NEW_NAME],
  flags: FLAGS,
  run: rename,
});

async function rename(flags: Flags, from: string, to: string): Promise<void> {
  using db = await openDatabase(flags, "write");
  const old = requireAccount(db, from);
  const renamed = readFullName(to, old.city);
  const other = playerKey(renamed) === playerKey(old) ? undefined : findAccount(db, renamed);
  // A script is not asked, even if it was started at a terminal and only captures the output.
  const isAtTerminal = [Deno.stdin, Deno.stdout, Deno.stderr].every((it) => it.isTerminal());
  if (other && isAtTerminal && !flags.json && !flags.yes) await confirmMerge(old, other);
  // The player may have been renamed or removed while the question waited for an answer.
  const { merged, sessions, player } = db.transaction(() =>
    renamePlayer(db, requireAccount(db, fullName(old)), renamed)
  );
  if (flags.json) return printJson({ ...player, merged, sessions });
  const done = merged ? `Merged ${fullName(old)} into` : `Renamed ${fullName(old)} to`;
  print(escapeControls(`${done} ${fullName(player)} (${formatCount(sessions, "session")}).`));
}

async function confirmMerge(old: Player, other: Player): Promise<void> {
  const question = `${fullName(other)} is another player. Merge ${fullName(old)} into them, ` +
    "with their games and logins, for good?";
  if (!await confirm(question)) throw new InputError("nobody was renamed");
}
