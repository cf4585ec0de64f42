import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { InputError } from "../../games/errors.ts";
import { flappy } from "../../games/flappy/flappy.ts";
import { type FlappyOptions, SKINS } from "../../games/flappy/options.ts";
import { type FlappyView, render } from "../../games/flappy/view.ts";
import { Cursor } from "../../replays/cursor.ts";
import { fileBytes, fileTrouble, lines } from "../../replays/formats/text.ts";
import { widthOf } from "../../replays/screen/cells.ts";
import type { Session } from "../../replays/session.ts";
import type { Flags } from "../flags.ts";
import { loadLog, verifiedGame } from "../open.ts";
import { counted, note } from "../output.ts";
import { conduct, type Looks } from "../play/conduct.ts";
import { chooseDriver, type Driver, newSession } from "../play/setup.ts";
import { DEFAULT_FILE, parseSettings } from "./settings.ts";

const MAX_BYTES = 65_536;
const MAX_WARNINGS = 10;

export async function run(flags: Flags): Promise<void> {
  const driver = await chooseDriver(flappy, flags);
  const seeded = driver.script?.seed !== undefined;
  if (seeded && flags.config) note(`The script has an @seed, so ${flags.config} is not read.`);
  const options = seeded ? {} : await readSettings(flags.config);
  if (flags.ghost) return race(flags, driver, options);
  const session = newSession(flappy, flags, driver, { options });
  await conduct(session, flags, driver, looksOf(session));
}

/** Wide skins may overflow the window: a warped picture is the player's choice. */
function looksOf(session: Session): Looks {
  const [title] = session.frame();
  return { columns: Math.max((session.log.options as FlappyOptions).width, widthOf(title)) };
}

async function readSettings(config?: string): Promise<Partial<FlappyOptions>> {
  const path = config ?? join(homedir(), ".1-o-flappy");
  if (config === undefined && !existsSync(path)) {
    try {
      Deno.writeTextFileSync(path, DEFAULT_FILE, { createNew: true });
    } catch (error) {
      if (!existsSync(path)) note(`Could not create ${path}: ${fileTrouble(error)}.`);
    }
    return {};
  }
  const text = (await Array.fromAsync(lines(path, fileBytes(path), MAX_BYTES))).join("\n");
  const { options, warnings } = parseSettings(text, path);
  note(...warnings.slice(0, MAX_WARNINGS));
  if (warnings.length > MAX_WARNINGS) note(`... ${counted(warnings.length, "warning")} in all.`);
  return options;
}

/** The ghost's seed and rules give the same rolls. The skins stay the player's own. */
async function race(flags: Flags, driver: Driver, settings: Partial<FlappyOptions>): Promise<void> {
  const log = await loadLog(flags, flags.ghost!);
  const game = await verifiedGame(flags, flags.ghost!, log);
  if (game.id !== flappy.id) {
    throw new InputError(`--ghost needs a flappy session, not ${log.game}`);
  }
  const own = flappy.options(settings);
  const skins = Object.fromEntries(SKINS.map((key) => [key, own[key]]));
  const options = { ...Object(log.options), ...skins };
  const session = newSession(game, flags, driver, {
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
  await conduct(session, flags, driver, { ...looksOf(session), frame });
  if (!flags.json) note(`The ghost scored ${ghost.seek(Infinity).session.score}.`);
}
