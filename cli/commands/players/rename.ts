import { Argument } from "commander";
import { formatCount } from "../../../replays/reports/numbers.ts";
import { escapeControls } from "../../../replays/screen/escape.ts";
import { fullName } from "../../../replays/session/names.ts";
import { renamePlayer } from "../../../replays/store/club/renames.ts";
import { type CommandDefinition, defineCommand, type FlagValues } from "../../flags/declare.ts";
import { db, json } from "../../flags/shared.ts";
import { requireAccount } from "../../lookup/club.ts";
import { openDatabase } from "../../lookup/database.ts";
import { print, printJson } from "../../process/output.ts";
import { readFullName } from "./class-list.ts";
import { PLAYER } from "./arguments.ts";

const NEW_NAME = new Argument("<new>", '"NAME, CITY", or a name to go with the same city');

const FLAGS = { db, json };
type Flags = FlagValues<typeof FLAGS>;

export const command: CommandDefinition = defineCommand({
  arguments: [PLAYER, NEW_NAME],
  flags: FLAGS,
  run: rename,
});

async function rename(flags: Flags, from: string, to: string): Promise<void> {
  using db = await openDatabase(flags, "write");
  const old = requireAccount(db, from);
  const { merged, sessions, player } = renamePlayer(db, old, readFullName(to, old.city));
  if (flags.json) return printJson({ ...player, merged, sessions });
  const done = merged ? `Merged ${fullName(old)} into` : `Renamed ${fullName(old)} to`;
  print(escapeControls(`${done} ${fullName(player)} (${formatCount(sessions, "session")}).`));
}
