import type { Game } from "../../games/game.ts";
import { type Rng, SeededRng } from "../../games/rng.ts";
import type { Header } from "../../replays/log.ts";
import { legalInputs, randomInput } from "../bots/random.ts";
import { examine, type Fault, typing, type Typist } from "./examine.ts";

export interface Finding {
  header: Header;
  typed: string[];
  fault: Fault;
}

/** What people type that a parser may not expect. */
const ODD = ["", "0", "-1", "?", "a b", "É", "李", "__proto__", "999999999999999999999"];
/** Answers that shrinking may play, in all. */
const SHRINK_BUDGET = 200_000;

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

/** Examines games on the seeds from `header`'s up, until `steps` are played or one has a fault. */
export function fuzz(
  game: Game,
  header: Header,
  limits: { steps: number; maxSteps: number },
): { games: number; steps: number; finding?: Finding } {
  let games = 0, steps = 0;
  while (steps < limits.steps) {
    const trial = { ...header, seed: (header.seed + games++) % 2 ** 53 };
    const typist = randomTypist(new SeededRng(trial.seed), limits.maxSteps);
    const { typed, fault } = examine(game, trial, typist);
    steps += Math.max(1, typed.length);
    if (fault) return { games, steps, finding: shrink(game, { header: trial, typed, fault }) };
  }
  return { games, steps };
}

/** Drops ever smaller runs of answers, then makes those left alike, while the fault stays. */
function shrink(game: Game, finding: Finding): Finding {
  let budget = SHRINK_BUDGET;
  const attempt = (candidate: string[]): boolean => {
    const { typed, fault } = examine(game, finding.header, typing(candidate));
    budget -= candidate.length + 1;
    if (fault?.kind !== finding.fault.kind) return false;
    finding = { ...finding, typed, fault };
    return true;
  };
  attempt(finding.typed.slice(0, finding.fault.step));
  for (let size = finding.typed.length; size > 0; size = size > 1 ? Math.ceil(size / 2) : 0) {
    for (let from = 0; from < finding.typed.length && budget > 0;) {
      const { typed } = finding;
      if (attempt(typed.toSpliced(from, size))) continue;
      const alike = typed.slice().fill(typed[Math.max(0, from - 1)], from, from + size);
      if (alike.some((text, i) => text !== typed[i])) attempt(alike);
      from += size;
    }
  }
  return finding;
}
