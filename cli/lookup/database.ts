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
  return new Database(await databasePath(flags), mode, (note) => printNote(escapeControls(note)));
}
