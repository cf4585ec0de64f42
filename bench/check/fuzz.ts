import { type Game, gameWithRules } from "../../games/core/game.ts";
import { legalInputs, randomInput } from "../../games/core/legal.ts";
import { type Rng, SeededRng } from "../../games/core/rng.ts";
import type { Header } from "../../replays/session/header.ts";
import { type BotSpec, openBot } from "../bots/spec.ts";
import { loadGame } from "../load-game.ts";
import { collectBotAnswers, type FuzzBot } from "./bot-answers.ts";
import { type AnswerSource, type FaultReport, findFault, fixedAnswers } from "./find-fault.ts";
import { FrameSizeTracker } from "./frame-size.ts";
import { InexactMathWatcher } from "./inexact-math.ts";
import { findFaultInIsolation, type TestCase } from "./isolation.ts";
import { progress } from "./progress.ts";
import { type Finding, shrink } from "./shrink.ts";

/** Answers that a person might type and a parser may not expect. */
const ODD_ANSWERS = ["", "0", "-1", "?", "a b", "É", "李", "__proto__", "999999999999999999999"];
/** The total number of answers that shrinking may play. */
const SHRINK_BUDGET = 200_000;
/** The cost of reloading the module, counted in answers. */
const LOAD_COST = 5000;

/**
 * Returns a source of at most `remaining` random answers. Each game gets a favourite answer and a
 * bias towards it, since uniformly random answers seldom get far in any direction.
 */
function randomAnswers(rng: Rng, remaining: number): AnswerSource {
  const bias = [0, 50, 90, 99][rng.int("habit", 0, 3)];
  const favourite = rng.int("favourite", 0, 999);
  return (ask) => {
    if (remaining-- <= 0) return;
    if (ask.kind === "text" && rng.int("odd", 0, 19) === 0) {
      return ODD_ANSWERS[rng.int("odd", 0, ODD_ANSWERS.length - 1)];
    }
    if (rng.int("mood", 0, 99) >= bias) return randomInput(ask, rng);
    const legal = legalInputs(ask);
    if ("min" in legal) return String(favourite % 2 ? legal.min : legal.max);
    return legal[favourite % legal.length];
  };
}

export interface Verdict {
  games: number;
  steps: number;
  finding?: Finding;
  warnings?: string[];
}

/** What to check, as plain data that can be sent to another process. */
export interface Task {
  /** A built-in game's id, or a module's path. */
  name: string;
  header: Header;
  /** The answers of a single game to check. If absent, games are played at random. */
  typed?: string[];
  /** The bot that supplies answers. If absent, all answers are random. */
  bot?: { spec: BotSpec; timeoutMs: number; reactionMs: number };
  limits: { steps: number; maxSteps: number };
}

/** Pass `watcher` if it has been watching since before the game's module was loaded. */
export async function checkGame(task: Task, watcher?: InexactMathWatcher): Promise<Verdict> {
  using math = watcher ?? new InexactMathWatcher();
  const { name, header, typed: answers, bot } = task;
  const game = gameWithRules(await loadGame(name), header.rules);
  const frameSizes = new FrameSizeTracker(game);
  const warnings = new Set<string>();
  const note = (report: FaultReport): void => {
    frameSizes.measure(report);
    for (const warning of report.warnings ?? []) warnings.add(warning);
  };
  const allWarnings =
    (): string[] => [...frameSizes.warnings, ...new Set([...math.warnings, ...warnings])];
  if (!answers) {
    await using opened = bot && openBot(game, bot.spec, bot.timeoutMs);
    const fuzzBot = opened && { bot: opened.bot, reactionMs: bot!.reactionMs };
    return { ...await fuzz(task, game, fuzzBot, math, note), warnings: allWarnings() };
  }
  const examination = await findFaultInIsolation({ name, header, typed: answers });
  note(examination);
  const { typed, fault } = examination;
  const finding = fault && { name, header, typed, fault };
  return { games: 1, steps: typed.length, finding, warnings: allWarnings() };
}

/**
 * Examines games on consecutive seeds, starting at the header's, until enough answers have been
 * played or a fault is found.
 */
async function fuzz(
  { name, header, limits }: Task,
  game: Game,
  fuzzBot: FuzzBot | undefined,
  math: InexactMathWatcher,
  note: (report: FaultReport) => void,
): Promise<Verdict> {
  let games = 0;
  let steps = 0;
  let longest: TestCase = { name, header, typed: [] };
  while (steps < limits.steps) {
    const next = { ...header, seed: (header.seed + games++) % 2 ** 53 };
    progress.send({ games, steps });
    const rng = new SeededRng(next.seed);
    math.paused = true;
    const botAnswers = fuzzBot ? await collectBotAnswers(fuzzBot, game, next, limits.maxSteps) : [];
    math.paused = false;
    // In every second game, random answers take over from the bot at a random step.
    if (fuzzBot && games % 2 === 0) botAnswers.length = rng.int("handover", 0, botAnswers.length);
    const fromBot = fixedAnswers(botAnswers);
    const random = randomAnswers(rng, limits.maxSteps - botAnswers.length);
    const examination = findFault(game, next, (ask) => fromBot(ask) ?? random(ask));
    note(examination);
    const { typed, fault } = examination;
    const testCase = { name, header: next, typed };
    steps += Math.max(1, typed.length);
    if (fault) return { games, steps, finding: await minimise(game, { ...testCase, fault }) };
    if (typed.length > longest.typed.length) longest = testCase;
  }
  const isolated = await findFaultInIsolation(longest);
  note(isolated);
  const { fault } = isolated;
  return { games, steps, finding: fault && await shrinkInIsolation({ ...longest, fault }) };
}

/**
 * Shrinks a finding to a short one that also reproduces in a newly loaded module. If the fault does
 * not reproduce there at all, reports it as shared state.
 */
async function minimise(game: Game, found: Finding): Promise<Finding> {
  // Each attempt to shrink an endless loop would take as long as finding it did.
  if (found.fault.kind === "endless") return found;
  // Shrinking in this thread is quick, but earlier games may have left state in the module, so the
  // result is confirmed in isolation.
  if (found.fault.kind !== "shared_state") {
    const short = await shrink(
      found,
      ({ header, typed }) => findFault(game, header, fixedAnswers(typed)),
      SHRINK_BUDGET,
    );
    if ((await findFaultInIsolation(short)).fault?.kind === short.fault.kind) return short;
  }
  const { fault } = await findFaultInIsolation(found);
  if (fault) return shrinkInIsolation({ ...found, fault });
  const message = `only after earlier games in the same process: ${found.fault.message}`;
  return { ...found, fault: { ...found.fault, kind: "shared_state", message }, needsEarlier: true };
}

function shrinkInIsolation(finding: Finding): Promise<Finding> {
  return shrink(finding, findFaultInIsolation, SHRINK_BUDGET, LOAD_COST);
}
