import { escapeControls } from "../../../replays/screen/escape.ts";
import { hashPassword, newPassword } from "../../../replays/store/club/passwords.ts";
import { setPassword } from "../../../replays/store/club/players.ts";
import { type CommandDefinition, defineCommand, type FlagValues } from "../../flags/declare.ts";
import { db, json } from "../../flags/shared.ts";
import { requireAccount } from "../../lookup/club.ts";
import { openDatabase } from "../../lookup/database.ts";
import { print, printJson, printNote } from "../../process/output.ts";
import { PLAYER } from "./arguments.ts";

const FLAGS = { db, json };
type Flags = FlagValues<typeof FLAGS>;

export const command: CommandDefinition = defineCommand({
  arguments: [PLAYER],
  flags: FLAGS,
  run: password,
});

async function password(flags: Flags, who: string): Promise<void> {
  const password = newPassword();
  const hash = await hashPassword(password);
  using db = await openDatabase(flags, "write");
  const { name, city } = db.transaction(() => {
    const account = requireAccount(db, who);
    setPassword(db, account, hash);
    return account;
  });
  if (flags.json) return printJson({ name, city, password });
  print(escapeControls(`The new password of ${name}, ${city} is ${password}`));
  printNote("It is not shown again. They are logged out everywhere.");
}
