import { localTime } from "../../../replays/reports/times.ts";
import { listMembers } from "../../../replays/store/club/players.ts";
import { type CommandDefinition, defineCommand, type FlagValues } from "../../flags/declare.ts";
import { db, json } from "../../flags/shared.ts";
import { openDatabase } from "../../lookup/database.ts";
import { print, printJson, printNote } from "../../process/output.ts";
import { wrappedTable } from "../../terminal/table.ts";

const FLAGS = { db, json };
type Flags = FlagValues<typeof FLAGS>;

export const command: CommandDefinition = defineCommand({ flags: FLAGS, run: list });

async function list(flags: Flags): Promise<void> {
  using db = await openDatabase(flags, "read");
  const members = listMembers(db);
  if (flags.json) return printJson(members);
  if (members.length === 0) {
    return printNote('No players yet. Add one: reprise players add "NAME, CITY"');
  }
  print(...wrappedTable(
    ["Name", "City", "Since", ">Sessions", "Password"],
    members.map(({ name, city, sinceMs, sessions, hasPassword, imported }) => [
      name,
      city,
      localTime(sinceMs),
      sessions,
      hasPassword ? "yes" : imported ? "no (imported)" : "no",
    ]),
  ));
}
