import type { Result } from "./plan.ts";

/** Student's t at 97.5%: tabled for few degrees of freedom, and by Fisher's expansion beyond. */
function t975(freedom: number): number {
  return [12.706205, 4.302653, 3.182446, 2.776445, 2.570582, 2.446912, 2.364624][freedom - 1] ??
    [1.589534, 2.555850, 2.822499, 2.372271, 1.959964].reduce((sum, term) => sum / freedom + term);
}

/** A running mean and variance (Welford's method). */
export class Mean {
  count = 0;
  #sum = 0;
  #squares = 0;

  get mean(): number {
    return this.count ? this.#sum / this.count : 0;
  }

  add(value: number): void {
    const before = this.mean;
    this.count++;
    this.#sum += value;
    this.#squares += (value - before) * (value - this.mean);
  }

  /** The 95% confidence interval of the mean. One value has none. */
  get interval(): [number, number] | null {
    if (this.count < 2) return null;
    const variance = Math.max(0, this.#squares) / (this.count - 1);
    const half = t975(this.count - 1) * Math.sqrt(variance / this.count);
    return [this.mean - half, this.mean + half];
  }
}

export interface Bin {
  from: number;
  to: number;
  count: number;
}

const MAX_BINS = 12;

/** One bot's results. Memory grows with the distinct scores, not with the games. */
export class Tally extends Mean {
  readonly endings = new Map<string, number>();
  readonly #scores = new Map<number, number>();
  best: Result | undefined;
  worst: Result | undefined;

  record(result: Result): void {
    const { score, ending } = result;
    this.add(score);
    this.#scores.set(score, (this.#scores.get(score) ?? 0) + 1);
    this.endings.set(ending, (this.endings.get(ending) ?? 0) + 1);
    if (!this.best || score > this.best.score) this.best = result;
    if (!this.worst || score < this.worst.score) this.worst = result;
  }

  get median(): number {
    const sorted = [...this.#scores].sort(([a], [b]) => a - b);
    const nth = (n: number): number => sorted.find(([, count]) => (n -= count) < 0)![0];
    return (nth(Math.floor((this.count - 1) / 2)) + nth(Math.floor(this.count / 2))) / 2;
  }

  /** Bins of a round width. Each holds the scores from `from` up to, but without, `to`. */
  get histogram(): Bin[] {
    const low = this.worst!.score, high = this.best!.score;
    let width = 1;
    for (let i = 0; Math.floor(high / width) - Math.floor(low / width) >= MAX_BINS; i++) {
      width *= i % 3 === 1 ? 2.5 : 2;
    }
    const first = Math.floor(low / width);
    const bins = Array.from({ length: Math.floor(high / width) - first + 1 }, (_, i) => (
      { from: (first + i) * width, to: (first + i + 1) * width, count: 0 }
    ));
    for (const [score, count] of this.#scores) {
      bins[Math.floor(score / width) - first].count += count;
    }
    return bins;
  }
}
