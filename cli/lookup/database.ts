import { join } from "node:path";
import { escapeControls } from "../../replays/screen/escape.ts";
import type { Mode } from "../../replays/store/db/connect.ts";
import { Database } from "../../replays/store/db/database.ts";
import { printNote } from "../process/output.ts";

export async function databasePath(flags: { db?: string }): Promise<string> {
  return flags.db || Deno.env.get("REPRISE_DB") ||
    join((await import("env-paths")).default("reprise", { suffix: "" }).data, "reprise.db");
}

export async function openDatabase(flags: { db?: string }, mode: Mode): Promise<Database> {
  const path = await databasePath(flags);
  return new Database(path, mode, () =>
    printNote(escapeControls(
      `Upgrading ${path} to this release's format. That is done once, and may take a minute.`,
    )));
}
