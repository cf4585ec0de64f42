import { legalInputs, randomInput } from "../../games/core/bot.ts";
import { type Game, underRules } from "../../games/core/game.ts";
import { type Rng, SeededRng } from "../../games/core/rng.ts";
import type { Header } from "../../replays/session/header.ts";
import { type BotSpec, openBot } from "../bots/spec.ts";
import { loadGame } from "../load-game.ts";
import { progress } from "./endless.ts";
import { examine, typing, type Typist } from "./examine.ts";
import { Fit } from "./fit.ts";
import { examineAfresh, type Trial } from "./fresh.ts";
import { answersOf, type Guide } from "./guide.ts";
import { type Finding, shrink } from "./shrink.ts";

/** What people type that a parser may not expect. */
const ODD = ["", "0", "-1", "?", "a b", "É", "李", "__proto__", "999999999999999999999"];
/** Answers that shrinking may play, in all, and how many of them loading a module anew is worth. */
const SHRINK_BUDGET = 200_000, LOAD_COST = 5000;

/** Each game has its own habit, since evenly mixed inputs seldom get far in any direction. */
function randomTypist(rng: Rng, most: number): Typist {
  const habit = [0, 50, 90, 99][rng.int("habit", 0, 3)];
  const favourite = rng.int("favourite", 0, 999);
  return (ask) => {
    if (most-- <= 0) return;
    if (ask.kind === "text" && rng.int("odd", 0, 19) === 0) {
      return ODD[rng.int("odd", 0, ODD.length - 1)];
    }
    if (rng.int("mood", 0, 99) >= habit) return randomInput(ask, rng);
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

/** What to check, as data that another process can be sent. */
export interface Task {
  /** A built-in game's id, or a module's path. */
  name: string;
  header: Header;
  /** The answers of the one game to check. Without them, games are played at random. */
  typed?: string[];
  /** The bot that plays, if not chance alone. */
  bot?: { spec: BotSpec; timeoutMs: number; reactionMs: number };
  limits: { steps: number; maxSteps: number };
}

export async function checkGame(task: Task): Promise<Verdict> {
  const { name, header, typed: answers, bot } = task;
  const game = underRules(await loadGame(name), header.rules), fit = new Fit(game);
  if (!answers) {
    await using opened = bot && openBot(game, bot.spec, bot.timeoutMs);
    const guide = opened && { bot: opened.bot, reactionMs: bot!.reactionMs };
    return { ...await fuzz(task, game, guide, fit), warnings: fit.warnings };
  }
  const examination = await examineAfresh({ name, header, typed: answers });
  fit.measure(examination);
  const { typed, fault } = examination, finding = fault && { name, header, typed, fault };
  return { games: 1, steps: typed.length, finding, warnings: fit.warnings };
}

/** Examines games on the seeds from the header's up, until enough are played or one has a fault. */
async function fuzz(
  { name, header, limits }: Task,
  game: Game,
  guide: Guide | undefined,
  fit: Fit,
): Promise<Verdict> {
  let games = 0, steps = 0;
  let longest: Trial = { name, header, typed: [] };
  while (steps < limits.steps) {
    const next = { ...header, seed: (header.seed + games++) % 2 ** 53 };
    progress.tell({ games, steps });
    const rng = new SeededRng(next.seed);
    const lead = guide ? await answersOf(guide, game, next, limits.maxSteps) : [];
    // In every other game, chance takes over from the bot somewhere on the way.
    if (guide && games % 2 === 0) lead.length = rng.int("handover", 0, lead.length);
    const led = typing(lead), random = randomTypist(rng, limits.maxSteps - lead.length);
    const examination = examine(game, next, (ask) => led(ask) ?? random(ask));
    fit.measure(examination);
    const { typed, fault } = examination;
    const trial = { name, header: next, typed };
    steps += Math.max(1, typed.length);
    if (fault) return { games, steps, finding: await reduce(game, { ...trial, fault }) };
    if (typed.length > longest.typed.length) longest = trial;
  }
  const { fault } = await examineAfresh(longest);
  return { games, steps, finding: fault && await shrinkAfresh({ ...longest, fault }) };
}

/** The shortest form of a finding that shows in a new process too. */
async function reduce(game: Game, found: Finding): Promise<Finding> {
  // Each attempt to shrink it would take as long as finding it did.
  if (found.fault.kind === "endless") return found;
  // Shrinking here is quick, but the games so far may have left state in the module.
  if (found.fault.kind !== "shared_state") {
    const short = await shrink(
      found,
      ({ header, typed }) => examine(game, header, typing(typed)),
      SHRINK_BUDGET,
    );
    if ((await examineAfresh(short)).fault?.kind === short.fault.kind) return short;
  }
  const { fault } = await examineAfresh(found);
  if (fault) return shrinkAfresh({ ...found, fault });
  const message = `only after earlier games in the same process: ${found.fault.message}`;
  return { ...found, fault: { ...found.fault, kind: "shared_state", message }, needsEarlier: true };
}

function shrinkAfresh(finding: Finding): Promise<Finding> {
  return shrink(finding, examineAfresh, SHRINK_BUDGET, LOAD_COST);
}
