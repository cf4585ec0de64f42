/** A leaderboard that sums the ranked sessions of each registered player. */
export interface League {
  /** The points for registering. */
  readonly bonus: number;
  /** The ending that counts as a win. */
  readonly win: string;
}

/** The games that have a league, by id. Any other game's leaderboard lists its best sessions. */
export const LEAGUES: ReadonlyMap<string, League> = new Map([["fury", { bonus: 100, win: "won" }]]);
