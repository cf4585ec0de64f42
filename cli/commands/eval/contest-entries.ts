// Brings a contest's entries up to date with the bots that `eval` is given.

import { folderNamedBy, originOf, rereadBot } from "../../../bench/bots/contest-bot.ts";
import type { BotSpec } from "../../../bench/bots/spec.ts";
import { botIdentity } from "../../../bench/eval/identity.ts";
import type { Unit } from "../../../bench/eval/plan.ts";
import { InputError } from "../../../games/core/errors.ts";
import { escapeControls } from "../../../replays/screen/escape.ts";
import { digest } from "../../../replays/session/digest.ts";
import { isBuiltIn } from "../../../replays/session/find-game.ts";
import { foldName } from "../../../replays/session/names.ts";
import {
  entriesOf,
  type Entry,
  saveEntry,
  saveSettings,
} from "../../../replays/store/contests/entries.ts";
import { commandLine } from "../../process/command-line.ts";
import { interrupted } from "../../process/interrupt.ts";
import { printNote } from "../../process/output.ts";
import { admit, readBots, tryBots } from "./bots.ts";
import type { ContestSettings, Limits } from "./contest-settings.ts";
import type { ContestRun } from "./contest.ts";
import { applyLimits } from "./limits.ts";

type Candidate = Omit<Entry, "key" | "error"> & { spec: BotSpec };

/**
 * Gives each new or changed bot in `words` a trial, and stores it as an entry. Then sets the run's
 * entries and its plan's bots to all who can play, with the earlier entries that `words` leave out.
 */
export async function enterBots(
  run: ContestRun,
  words: string[],
  settings: ContestSettings,
): Promise<void> {
  const { db, flags, game, contest, plan } = run;
  const { limits } = settings;
  const stored = new Map(entriesOf(db, contest).map((entry) => [foldName(entry.name), entry]));
  // An entry that is a folder stays one entry when that folder, or its main file, is named alone.
  const bots = words.map((word) => {
    const folder = folderNamedBy(game, word);
    const entry = stored.values().find(({ source }) => source === folder);
    return entry ? rereadBot(game, entry.name, folder!, limits.allow) : word;
  });
  const given = readBots(game, bots, { allow: limits.allow, contest: true });
  const specs = withEnteredNames(given.bots, [...stored.values()]);
  const candidates = await Promise.all(specs.map((spec) => candidateOf(run, spec, limits)));
  const named = new Set([...candidates, ...given.leftOut].map(({ name }) => foldName(name)));
  for (const [name, entry] of stored) {
    const again = !named.has(name) && entry.error === null && await findAgain(run, entry, limits);
    if (again) candidates.push(again);
  }
  candidates.sort((a, b) => a.name < b.name ? -1 : 1);

  plan.bots = candidates.map(({ spec }) => spec);
  const sandbox = flags.sandbox ?? true;
  const { allow, gameTime, memory } = limits;
  const caps = { gameTime, memory: sandbox ? memory : flags.memory };
  await applyLimits(plan, { ...flags, allow, sandbox, ...caps });
  const isTried = (_: BotSpec, i: number): boolean => {
    const earlier = stored.get(foldName(candidates[i].name));
    return earlier?.identity !== candidates[i].identity || earlier.error !== null;
  };
  run.untried = plan.bots.filter((bot, i) => bot.command && !isTried(bot, i));
  const trial = await admit(game, plan, { jobs: run.jobs, isTried });
  if (interrupted.aborted) return;

  const save = (entry: Omit<Entry, "key">): Entry => {
    const earlier = stored.get(foldName(entry.name));
    if (earlier?.error === null && earlier.identity !== entry.identity) {
      printNote(escapeControls(`${entry.name} has changed, so its earlier games are deleted.`));
    }
    return saveEntry(db, contest, entry);
  };
  saveSettings(db, contest, settings);
  for (const { name, error, isMachineFault } of given.leftOut) {
    // A fault of this machine, such as a missing interpreter, must not cost an entry its games.
    if (isMachineFault && stored.get(foldName(name))?.error === null) {
      printNote(escapeControls(`${name} cannot be run here, but its earlier games still count.`));
    } else save({ name, identity: digest(name, "unreadable"), source: null, error });
  }
  const errors = new Map(trial.leftOut.map(({ name, error }) => [name, error]));
  run.entries = candidates
    .map(({ name, identity, source }) =>
      save({ name, identity, source, error: errors.get(name) ?? null })
    )
    .filter(({ error }) => error === null);
  plan.bots = trial.bots;
}

/**
 * Gives each bot the name that its path is entered under. Otherwise `ann.py` would be entered a
 * second time, under its whole name, when `ann.ts` arrives beside it.
 */
function withEnteredNames(bots: BotSpec[], entries: Entry[]): BotSpec[] {
  const taken = new Set(bots.map(({ player }) => foldName(player)));
  return bots.map((spec) => {
    if (spec.isNamed || !spec.entry) return spec;
    const names = entries.filter(({ source }) => source === originOf(spec)).map(({ name }) => name);
    if (names.length === 0 || names.some((name) => taken.has(foldName(name)))) return spec;
    return { ...spec, name: names[0], player: names[0] };
  });
}

/**
 * Returns `units` without those of any earlier entry that cannot make a move now, as when a Python
 * environment is not active. Its forfeits would stand, and give its opponents wins.
 */
export async function playableUnits(run: ContestRun, units: Unit[]): Promise<Unit[]> {
  const { game, plan, jobs, untried } = run;
  const botsOf = (lineup: number): BotSpec[] => plan.lineups[lineup].map((bot) => plan.bots[bot]);
  const playing = new Set(units.flatMap(({ lineup }) => botsOf(lineup)));
  const errors = await tryBots(game, plan, untried.filter((bot) => playing.has(bot)), jobs);
  for (const [{ player }, error] of errors) {
    printNote(
      escapeControls(`${player} passed its trial before, but cannot make a move now: ${error}`),
      "  Its games still count, and it plays the rest once it can.",
    );
  }
  return units.filter(({ lineup }) => !botsOf(lineup).some((bot) => errors.has(bot)));
}

async function candidateOf(
  { game, plan }: ContestRun,
  spec: BotSpec,
  limits: Limits,
): Promise<Candidate> {
  const name = spec.player;
  const files = await botIdentity(spec, isBuiltIn(game) ? game.id : plan.game);
  return { spec, name, identity: digest(name, files, limits), source: originOf(spec) };
}

/**
 * Finds an earlier entry where it was last seen. If it is gone or has changed, it keeps its results
 * and plays nothing, since only naming it enters a new version.
 */
async function findAgain(
  run: ContestRun,
  { name, identity, source }: Entry,
  limits: Limits,
): Promise<Candidate | undefined> {
  const { game, contest, flags } = run;
  let spec: BotSpec | undefined;
  try {
    spec = source === null ? undefined : rereadBot(game, name, source, limits.allow);
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
  }
  const found = spec && await candidateOf(run, spec, limits);
  if (found?.identity === identity) return found;
  const dbFlag = flags.db ? ["--db", flags.db] : [];
  const withdraw = commandLine("challenge", "edit", contest.slug, "--withdraw", name, ...dbFlag);
  const where = source === null ? "among these bots" : `at ${source} as it was entered`;
  printNote(
    escapeControls(`${name} is not ${where}. Its games still count, but it plays no more.`),
    escapeControls(`  Give it to --bot again, or else withdraw it: ${withdraw}`),
  );
}
