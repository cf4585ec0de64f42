// A round robin of bots: who plays whom, and their points. It serves `eval` and contests alike.

import { Mean, rankByMean } from "./statistics.ts";

/** What a round robin needs to know of a game. */
interface MatchResult {
  ending: string;
  /** Each seat's score, if the game was decided. */
  scores?: number[];
  /** Which seat's bot failed. */
  failure?: { seat: number };
}

/**
 * Returns two lineups for every pair of bots, one in each order. With more than two seats, the two
 * bots alternate.
 */
export function pairings(bots: number, seats: number): number[][] {
  const lineups: number[][] = [];
  const seated = (pair: number[]): number[] => Array.from({ length: seats }, (_, i) => pair[i % 2]);
  for (let a = 0; a < bots; a++) {
    for (let b = a + 1; b < bots; b++) lineups.push(seated([a, b]), seated([b, a]));
  }
  return lineups;
}

/** Returns 1 if the bot in seat 0 won, 0 if it lost, and ½ for a draw or an unfinished game. */
export function pointsOf({ scores }: MatchResult): number {
  if (!scores) return 0.5;
  const [first, second] = [0, 1].map((side) => {
    const own = scores.filter((_, seat) => seat % 2 === side);
    return own.reduce((sum, score) => sum + score) / own.length;
  });
  return first === second ? 0.5 : Number(first > second);
}

/** One bot's wins, draws and losses, against one opponent or against all. */
export class BotRecord {
  wins = 0;
  draws = 0;
  losses = 0;
  /** How many of the losses were forfeits. */
  forfeits = 0;
  /**
   * The games of one seed are not independent, so each seed is one sample. The samples start with
   * two wins and two losses, as in the Agresti-Coull interval, so that winning every game does not
   * give an interval of zero width.
   */
  readonly #seeds = new Mean();
  #seedPoints = 0;
  #seedGames = 0;

  constructor() {
    for (const share of [0, 0, 1, 1]) this.#seeds.add(share);
  }

  /** The mean points per game, from 0 to 1. */
  get share(): number {
    return (this.wins + this.draws / 2) / (this.wins + this.draws + this.losses);
  }

  /** The 95% confidence interval of `share`. */
  get interval(): [number, number] {
    const [low, high] = this.#seeds.interval!;
    return [Math.max(0, low), Math.min(1, high)];
  }

  addGame(points: number, forfeited: boolean): void {
    this[points === 1 ? "wins" : points === 0 ? "losses" : "draws"]++;
    if (forfeited) this.forfeits++;
    this.#seedPoints += points;
    this.#seedGames++;
  }

  endSeed(): void {
    if (this.#seedGames > 0) this.#seeds.add(this.#seedPoints / this.#seedGames);
    this.#seedPoints = this.#seedGames = 0;
  }
}

/** The results of {@link pairings}. Memory does not grow with the games. */
export class CrossTable {
  readonly overall: BotRecord[];
  /** `against[a][b]` is how bot a has done against bot b. */
  readonly against: BotRecord[][];
  readonly endings = new Map<string, number>();

  constructor(bots: number, readonly lineups: number[][]) {
    const row = (): BotRecord[] => Array.from({ length: bots }, () => new BotRecord());
    this.overall = row();
    this.against = this.overall.map(row);
  }

  /** Adds the results of one seed, one for each lineup. */
  add(results: MatchResult[]): void {
    results.forEach((result, i) => {
      this.endings.set(result.ending, (this.endings.get(result.ending) ?? 0) + 1);
      this.addGame(this.lineups[i], pointsOf(result), result.failure?.seat ?? null);
    });
    this.endSeed();
  }

  /** Adds a game in which `a`, in seat 0, took `points`. `forfeit` is the seat that failed. */
  addGame([a, b]: number[], points: number, forfeit: number | null): void {
    const side = forfeit === null ? null : forfeit % 2;
    this.overall[a].addGame(points, side === 0);
    this.against[a][b].addGame(points, side === 0);
    this.overall[b].addGame(1 - points, side === 1);
    this.against[b][a].addGame(1 - points, side === 1);
  }

  /** Marks the end of one seed's games. */
  endSeed(): void {
    for (const row of [this.overall, ...this.against]) row.forEach((one) => one.endSeed());
  }

  /** The bots, best first. Those with equal points share a rank. */
  get ranking(): { bot: number; rank: number }[] {
    return rankByMean(this.overall.map(({ share }) => share));
  }
}
