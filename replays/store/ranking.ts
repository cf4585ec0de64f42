import type { Game } from "../../games/game.ts";
import { changedOptions } from "../../games/options.ts";
import type { Header } from "../header.ts";
import type { Database } from "./database.ts";

/** Why a session is not ranked: the values of `sessions.unranked`, and what they mean. */
export const UNRANKED = {
  branch: "continued from another session",
  script: "played by a script",
  bot: "played by a bot",
  library: "played by a program",
  seed: "played from a chosen seed",
  options: "played with changed options",
  guest: "played as a guest",
  duplicate: "a copy of a ranked game",
} as const;
export type Unranked = keyof typeof UNRANKED;

export function whyUnranked(game: Game, header: Header): Unranked | null {
  if (header.parent !== null) return "branch";
  if (header.origin !== "live") return header.origin;
  if (!header.freshSeed) return "seed";
  const changed = Object.keys(changedOptions(game, game.options(header.options)));
  if (changed.some((key) => !game.freeOptions?.includes(key))) return "options";
  return game.league && header.city === null ? "guest" : null;
}

type Seeded = Pick<Header, "game" | "seed">;

const COPIES = `game = ?1 AND seed = ?2 AND fresh_seed = 1 AND ending IS NOT NULL
  AND coalesce(unranked, 'duplicate') = 'duplicate'`;

/** The ids of the sessions that claim a ranked place for one game, the one that has it first. */
export function copiesOf(db: Database, { game, seed }: Seeded): string[] {
  const sql = `SELECT id FROM sessions WHERE ${COPIES} ORDER BY started_ms, id`;
  return db.all<{ id: string }>(sql, game, seed).map(({ id }) => id);
}

/**
 * A fresh seed comes up once, so finished sessions that share one are copies of a game. The
 * earliest stays ranked, whichever was stored first.
 */
export function settleDuplicates(db: Database, session: Seeded): void {
  const [first] = copiesOf(db, session);
  if (first === undefined) return;
  const sql = `UPDATE sessions SET unranked = iif(id = ?3, NULL, 'duplicate') WHERE ${COPIES}`;
  db.run(sql, session.game, session.seed, first);
}
