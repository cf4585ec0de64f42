import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { InputError } from "../../games/errors.ts";
import { flappy } from "../../games/flappy/flappy.ts";
import { SKINS } from "../../games/flappy/options.ts";
import { type FlappyView, render } from "../../games/flappy/view.ts";
import { Cursor } from "../../replays/cursor.ts";
import { fileTrouble, lines } from "../../replays/formats/lines.ts";
import type { Session } from "../../replays/session.ts";
import { fileBytes } from "../file-bytes.ts";
import type { Flags } from "../flags.ts";
import { loadLog, verifiedGame } from "../open.ts";
import { counted, note } from "../output.ts";
import { conduct } from "../play/conduct.ts";
import { type Lineup, newSession } from "../play/setup.ts";
import { start } from "../play/start.ts";
import { DEFAULT_FILE, parseSettings } from "./settings.ts";

const MAX_BYTES = 65_536;
const MAX_WARNINGS = 10;

type Settings = ReturnType<typeof parseSettings>;

const NO_SETTINGS: Settings = { options: {}, warnings: [] };

export async function run(flags: Flags): Promise<void> {
  await start(flappy, flags, (lineup) => fly(flags, lineup));
}

async function fly(flags: Flags, lineup: Lineup): Promise<Session> {
  const seeded = lineup.script?.seed !== undefined;
  if (seeded && flags.config) note(`The script has an @seed, so ${flags.config} is not read.`);
  const settings = seeded ? NO_SETTINGS : await readSettings(flags.config);
  if (flags.ghost) return race(flags, lineup, settings);
  const { options, warnings } = settings;
  const session = newSession(flappy, flags, lineup, { options });
  await conduct(session, flags, lineup, { warnings });
  return session;
}

async function readSettings(config?: string): Promise<Settings> {
  const path = config ?? join(homedir(), ".1-o-flappy");
  if (config === undefined && !existsSync(path)) {
    try {
      Deno.writeTextFileSync(path, DEFAULT_FILE, { createNew: true });
    } catch (error) {
      const warning = `Could not create ${path}: ${fileTrouble(error)}.`;
      if (!existsSync(path)) return { options: {}, warnings: [warning] };
    }
    return NO_SETTINGS;
  }
  const text = (await Array.fromAsync(lines(path, fileBytes(path), MAX_BYTES))).join("\n");
  // Most players never edit the file, and need not wait for the parser.
  if (text === DEFAULT_FILE.trimEnd()) return NO_SETTINGS;
  const { options, warnings } = parseSettings(text, path);
  if (warnings.length > MAX_WARNINGS) {
    warnings.splice(MAX_WARNINGS, Infinity, `... ${counted(warnings.length, "warning")} in all.`);
  }
  return { options, warnings };
}

/** The ghost's seed and rules give the same rolls. The skins stay the player's own. */
async function race(flags: Flags, lineup: Lineup, settings: Settings): Promise<Session> {
  const log = await loadLog(flags, flags.ghost!);
  const game = await verifiedGame(flags, flags.ghost!, log);
  if (game.id !== flappy.id) {
    throw new InputError(`--ghost needs a flappy session, not ${log.game}`);
  }
  const own = flappy.options(settings.options);
  const skins = Object.fromEntries(SKINS.map((key) => [key, own[key]]));
  const options = { ...Object(log.options), ...skins };
  const session = newSession(game, flags, lineup, {
    options,
    seed: log.seed,
    epochMs: log.epochMs,
  });
  const rules = ({ seed, options }: typeof log): string =>
    JSON.stringify([seed, game.options({ ...Object(options), ...skins })]);
  if (rules(session.log) !== rules(log)) {
    throw new InputError("--ghost takes its seed and rules from the ghost; only skins can change");
  }
  const ghost = new Cursor(game, log);
  const frame = (): readonly string[] => {
    const { steps } = session.log;
    const { high } = ghost.seek(steps).session.checkpoint();
    return render(session.view() as FlappyView, ghost.step === steps ? high : undefined);
  };
  const remark = `The ghost scored ${ghost.seek(log.steps).session.score}.`;
  await conduct(session, flags, lineup, { frame, remark, warnings: settings.warnings });
  return session;
}
