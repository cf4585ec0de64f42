// Flappy's terminal features: a settings file, and races against a ghost.

import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { flappy } from "../../games/flappy/flappy.ts";
import { COLOURED_SKINS } from "../../games/flappy/options.ts";
import { fileErrorReason, lines } from "../../replays/formats/lines.ts";
import { formatCount } from "../../replays/reports/numbers.ts";
import { loadLog, verifiedGame } from "../lookup/sessions.ts";
import type { TerminalExtras } from "../play/extras.ts";
import type { PlayFlags } from "../play/flags.ts";
import type { NextGame } from "../play/loop.ts";
import { type Lineup, newSession } from "../play/setup.ts";
import { fileBytes } from "../process/file-bytes.ts";
import { printNote } from "../process/output.ts";
import { hasTerminal } from "../terminal/screen.ts";
import { DEFAULT_FILE, PLAIN_FILE } from "./default-file.ts";
import { race } from "./ghost.ts";
import type { parseSettings } from "./settings.ts";
import { skinsOf } from "./skins.ts";

const MAX_BYTES = 65_536;
const MAX_WARNINGS = 10;

type Settings = ReturnType<typeof parseSettings>;

const NO_SETTINGS: Settings = { options: {}, warnings: [] };

export const FLAPPY_EXTRAS: TerminalExtras = {
  newGame: newFlight,
  race,
  userSkins: async () => skinsOf((await readSettings({})).options),
  defaultSkins: Object.values(COLOURED_SKINS),
};

/**
 * Sets up a flight with the options in the settings file: `config`, or else ~/.1-o-flappy. A script
 * with an `@seed` ignores the file.
 */
export async function newFlight(
  flags: PlayFlags & { config?: string; ghost?: string },
  lineup: Lineup,
): Promise<NextGame> {
  const seeded = lineup.script?.seed !== undefined;
  if (seeded && flags.config) printNote(`The script has an @seed, so ${flags.config} is not read.`);
  const { options, warnings } = seeded ? NO_SETTINGS : await readSettings(flags);
  if (!flags.ghost) {
    return { session: newSession(flappy, flags, lineup, { options }), flags, lineup, warnings };
  }
  const log = await loadLog(flags, flags.ghost);
  const game = await verifiedGame(flags, flags.ghost, log);
  return { ...race(game, log, flags, lineup, options), warnings };
}

/** Reads the settings file. Creates ~/.1-o-flappy if it is needed and does not exist. */
async function readSettings(
  { config, headless }: { config?: string; headless?: boolean },
): Promise<Settings> {
  const path = config ?? join(homedir(), ".1-o-flappy");
  // The default colours apply only on a terminal. Elsewhere nobody would see them, and they would
  // put escape codes into the session's options, which programs read.
  const defaults = { options: hasTerminal() && !headless ? COLOURED_SKINS : {}, warnings: [] };
  if (config === undefined && !existsSync(path)) {
    try {
      Deno.writeTextFileSync(path, DEFAULT_FILE, { createNew: true });
    } catch (error) {
      const warning = `Could not create ${path}: ${fileErrorReason(error)}.`;
      if (!existsSync(path)) return { ...defaults, warnings: [warning] };
    }
    return defaults;
  }
  const text = (await Array.fromAsync(lines(path, fileBytes(path), MAX_BYTES))).join("\n");
  // Most players never edit the file, so avoid loading the parser for them.
  if (text === DEFAULT_FILE.trimEnd()) return defaults;
  if (text === PLAIN_FILE.trimEnd()) return NO_SETTINGS;
  const { options, warnings } = (await import("./settings.ts")).parseSettings(text, path);
  if (warnings.length > MAX_WARNINGS) {
    warnings.splice(
      MAX_WARNINGS,
      Infinity,
      `... ${formatCount(warnings.length, "warning")} in all.`,
    );
  }
  return { options, warnings };
}
