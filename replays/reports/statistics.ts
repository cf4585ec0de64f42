// Means, intervals and ranks, for `eval` and for contests alike.

/**
 * Returns the 97.5% quantile of Student's t: from a table for up to 7 degrees of freedom, and by
 * Fisher's expansion for more.
 */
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

  /** The 95% confidence interval of the mean, or null with fewer than two values. */
  get interval(): [number, number] | null {
    if (this.count < 2) return null;
    const variance = Math.max(0, this.#squares) / (this.count - 1);
    const half = t975(this.count - 1) * Math.sqrt(variance / this.count);
    return [this.mean - half, this.mean + half];
  }
}

/** Ranks bots, given by their indexes, by `means`, highest first. Equal means share a rank. */
export function rankByMean(means: readonly number[]): { bot: number; rank: number }[] {
  return means
    .map((mean, bot) => ({ bot, rank: 1 + means.filter((other) => other > mean).length }))
    .sort((a, b) => a.rank - b.rank);
}

/** The scores from `from` (inclusive) to `to` (exclusive), or exactly `from` if `to` is absent. */
interface Bin {
  from: number;
  to?: number;
  count: number;
}

const MAX_BINS = 12;

/**
 * Statistics of one bot's results. Memory grows with the number of distinct scores, not of games.
 */
export class ScoreStats<Result extends { score: number; ending: string }> extends Mean {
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
    const sorted = this.#sorted;
    const nth = (n: number): number => sorted.find(([, count]) => (n -= count) < 0)![0];
    return (nth(Math.floor((this.count - 1) / 2)) + nth(Math.floor(this.count / 2))) / 2;
  }

  /** One bin for each score if there are few distinct scores, or else bins of a round width. */
  get histogram(): Bin[] {
    const sorted = this.#sorted;
    if (sorted.length <= MAX_BINS) return sorted.map(([from, count]) => ({ from, count }));
    const low = this.worst!.score;
    const high = this.best!.score;
    const unit = 10 ** Math.floor(Math.log10((high - low) / MAX_BINS));
    // Rounding keeps 0.3 out of the bin that ends at 3 × 0.1.
    const round = (value: number): number => Number(value.toPrecision(15));
    const binIndex = (score: number, width: number): number => Math.floor(round(score / width));
    const width = [1, 2, 5, 10, 20].map((times) => times * unit)
      .find((width) => binIndex(high, width) - binIndex(low, width) < MAX_BINS)!;
    const first = binIndex(low, width);
    const bins = Array.from({ length: binIndex(high, width) - first + 1 }, (_, i) => (
      { from: round((first + i) * width), to: round((first + i + 1) * width), count: 0 }
    ));
    for (const [score, count] of sorted) bins[binIndex(score, width) - first].count += count;
    return bins;
  }

  get #sorted(): [score: number, count: number][] {
    return [...this.#scores].sort(([a], [b]) => a - b);
  }
}
