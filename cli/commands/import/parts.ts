// What `import` does for the parts of a hidden batch or a contest, besides storing their sessions.

import {
  importPartSecret,
  type PartSecret,
  partSecretsOf,
} from "../../../bench/eval/batch-secret.ts";
import type { Game } from "../../../games/core/game.ts";
import { formatCount, formatNumber } from "../../../replays/reports/numbers.ts";
import { escapeControls } from "../../../replays/screen/escape.ts";
import type { Log } from "../../../replays/session/log.ts";
import {
  type Challenge,
  contestWithSeed,
  findChallenge,
} from "../../../replays/store/club/challenges.ts";
import { type ContestCopy, contestsWithGames } from "../../../replays/store/contests/copies.ts";
import { unlessDamaged } from "../../../replays/store/db/damage.ts";
import type { Database } from "../../../replays/store/db/database.ts";
import { LongTask } from "../../process/long-task.ts";
import { printNote } from "../../process/output.ts";
import { type ContestSummary, ContestTally } from "./contest-tally.ts";

/** What a database says of the batches and contests that it has played in. */
export interface PartDetails {
  secrets: PartSecret[];
  contests: ContestCopy[];
}

export function readPartDetails(source: Database): PartDetails {
  return {
    secrets: unlessDamaged(() => partSecretsOf(source)) ?? [],
    contests: unlessDamaged(() => contestsWithGames(source)) ?? [],
  };
}

export class PartImport {
  /** The tally of each contest, by its slug. */
  readonly #tallies = new Map<string, ContestTally>();

  constructor(readonly db: Database) {}

  /** Call this before a database's first session, and {@link endSource} after its last. */
  beginSource(path: string, { secrets, contests }: PartDetails): void {
    const { db } = this;
    if (secrets.map((secret) => importPartSecret(db, secret)).includes(false)) {
      printNote(
        escapeControls(
          `${path} has a part of a hidden batch that has other seeds here, so eval will not use ` +
            "its games. The parts must be played from copies of this database, made at one time.",
        ),
      );
    }
    for (const copy of contests) {
      const here = findChallenge(db, copy.contest.slug);
      const tally = here?.bots ? this.#tallyOf(here) : undefined;
      if (tally?.isCopy(copy)) tally.setSource(copy);
      else if (tally) tally.reject("they are from another contest of the same name", copy.games);
      else {
        const games = formatCount(copy.games, "game");
        const note = `${path} has ${games} of ${copy.contest.name}, which is not a contest here.`;
        printNote(escapeControls(note));
      }
    }
  }

  endSource(): void {
    for (const tally of this.#tallies.values()) tally.setSource();
  }

  /** Notes a verified session that has been stored, or that was here already. */
  add(game: Game, log: Log): void {
    const contest = log.origin === "bot" && contestWithSeed(this.db, log.seed);
    if (contest) this.#tallyOf(contest).add(game, log);
  }

  async countGames(): Promise<void> {
    using task = new LongTask(undefined, "games of contests");
    for (const tally of this.#tallies.values()) await tally.countBlocks(task);
  }

  /** Leaves out a closed contest that has nothing new, since every later copy has its games. */
  get summaries(): ContestSummary[] {
    return [...this.#tallies.values()].filter(({ contest, summary }) =>
      summary.counted > 0 || summary.uncounted.length > 0 || contest.open && summary.known > 0
    ).map(({ summary }) => summary);
  }

  #tallyOf(contest: Challenge): ContestTally {
    const tally = this.#tallies.get(contest.slug) ?? new ContestTally(this.db, contest);
    this.#tallies.set(contest.slug, tally);
    return tally;
  }
}

export function summaryLines(summary: ContestSummary): string[] {
  const { challenge, counted, known, unsandboxed, uncounted } = summary;
  const earlier = known ? `, and ${formatNumber(known)} counted already` : "";
  return [
    `${challenge}: counted ${formatCount(counted, "game")}${earlier}.`,
    ...unsandboxed ? [`  Played with --no-sandbox: ${formatNumber(unsandboxed)}.`] : [],
    ...uncounted.map(({ reason, games }) => `  Did not count ${formatNumber(games)}: ${reason}.`),
  ].map(escapeControls);
}
