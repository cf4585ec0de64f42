import { legalInputs, randomInput } from "../../games/bot.ts";
import { type Game, underRules } from "../../games/game.ts";
import { type Rng, SeededRng } from "../../games/rng.ts";
import type { Header } from "../../replays/header.ts";
import { loadGame } from "../load-game.ts";
import { progress } from "./endless.ts";
import { examine, typing, type Typist } from "./examine.ts";
import { examineAfresh, type Trial } from "./fresh.ts";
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
}

/** What to check, as data that another process can be sent. */
export interface Task {
  /** A built-in game's id, or a module's path. */
  name: string;
  header: Header;
  /** The answers of the one game to check. Without them, games are played at random. */
  typed?: string[];
  limits: { steps: number; maxSteps: number };
}

export async function checkGame({ name, header, typed: answers, limits }: Task): Promise<Verdict> {
  if (!answers) return fuzz(name, underRules(await loadGame(name), header.rules), header, limits);
  const { typed, fault } = await examineAfresh({ name, header, typed: answers });
  return { games: 1, steps: typed.length, finding: fault && { name, header, typed, fault } };
}

/**
 * Examines games on the seeds from `header`'s up, until `steps` are played or one has a fault.
 * `name` is what `game` was loaded by.
 */
async function fuzz(
  name: string,
  game: Game,
  header: Header,
  limits: Task["limits"],
): Promise<Verdict> {
  let games = 0, steps = 0;
  let longest: Trial = { name, header, typed: [] };
  while (steps < limits.steps) {
    const next = { ...header, seed: (header.seed + games++) % 2 ** 53 };
    progress.tell({ games, steps });
    const typist = randomTypist(new SeededRng(next.seed), limits.maxSteps);
    const { typed, fault } = examine(game, next, typist);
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
