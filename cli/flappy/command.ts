import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { flappy } from "../../games/flappy/flappy.ts";
import { fileErrorReason, lines } from "../../replays/formats/lines.ts";
import { counted } from "../../replays/reports/numbers.ts";
import type { Flags } from "../flags/parsers.ts";
import { loadLog, verifiedGame } from "../lookup/sessions.ts";
import { playWithEndScreen } from "../play/play-once.ts";
import { type Lineup, newSession } from "../play/setup.ts";
import { start } from "../play/start.ts";
import { fileBytes } from "../process/file-bytes.ts";
import { note } from "../process/output.ts";
import { hasTerminal } from "../terminal/screen.ts";
import { FIRST_FILE, PLAIN_FILE } from "./first-file.ts";
import type { parseSettings } from "./settings.ts";
import { FIRST_SKINS, skinsOf } from "./skins.ts";

const MAX_BYTES = 65_536;
const MAX_WARNINGS = 10;

type Settings = ReturnType<typeof parseSettings>;

const NO_SETTINGS: Settings = { options: {}, warnings: [] };

export async function run(flags: Flags): Promise<void> {
  await start(flappy, flags, (lineup) => fly(flags, lineup));
}

async function fly(flags: Flags, lineup: Lineup): Promise<void> {
  const seeded = lineup.script?.seed !== undefined;
  if (seeded && flags.config) note(`The script has an @seed, so ${flags.config} is not read.`);
  const { options, warnings } = seeded ? NO_SETTINGS : await readSettings(flags);
  if (!flags.ghost) {
    return playWithEndScreen(newSession(flappy, flags, lineup, { options }), flags, lineup, {
      warnings,
    });
  }
  const log = await loadLog(flags, flags.ghost);
  const game = await verifiedGame(flags, flags.ghost, log);
  const { session, extras } = (await import("./ghost.ts")).race(game, log, flags, lineup, options);
  await playWithEndScreen(session, flags, lineup, { ...extras, warnings });
}

export async function ownSkins(): Promise<object> {
  return skinsOf((await readSettings({})).options);
}

async function readSettings({ config, headless }: Partial<Flags>): Promise<Settings> {
  const path = config ?? join(homedir(), ".1-o-flappy");
  // A program that reads a session's options is spared colours that nobody chose or sees.
  const untouched = { options: hasTerminal() && !headless ? FIRST_SKINS : {}, warnings: [] };
  if (config === undefined && !existsSync(path)) {
    try {
      Deno.writeTextFileSync(path, FIRST_FILE, { createNew: true });
    } catch (error) {
      const warning = `Could not create ${path}: ${fileErrorReason(error)}.`;
      if (!existsSync(path)) return { ...untouched, warnings: [warning] };
    }
    return untouched;
  }
  const text = (await Array.fromAsync(lines(path, fileBytes(path), MAX_BYTES))).join("\n");
  // Most players never edit the file, and need not wait for the parser.
  if (text === FIRST_FILE.trimEnd()) return untouched;
  if (text === PLAIN_FILE.trimEnd()) return NO_SETTINGS;
  const { options, warnings } = (await import("./settings.ts")).parseSettings(text, path);
  if (warnings.length > MAX_WARNINGS) {
    warnings.splice(MAX_WARNINGS, Infinity, `... ${counted(warnings.length, "warning")} in all.`);
  }
  return { options, warnings };
}
