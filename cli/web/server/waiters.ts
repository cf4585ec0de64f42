// Those who are waiting for a match, and what each is told about the wait.

import { titleOf } from "../../../games/core/game.ts";
import { presetOf } from "../../../games/core/options.ts";
import type { Seat } from "../../../replays/session/header.ts";
import { playerKey } from "../../../replays/session/names.ts";
import { peopleIn, seatNames } from "../../../replays/session/seats.ts";
import type { WaitStatus } from "../match-protocol.ts";
import type { GameEntry } from "../registry.ts";
import { playingAs, type Visitor } from "../visitor.ts";
import type { HostedGames } from "./hosted-games.ts";
import { isHostOf } from "./invitations.ts";
import { type SeatConnection, send } from "./socket.ts";

export interface Waiter extends SeatConnection {
  entry: GameEntry;
  options: unknown;
  /** The id of the match being waited for. Waiters with the same id are seated together. */
  id: string;
  /** The player's rating. Present only for a quick match, which is listed and open to anyone. */
  rating?: number;
  /** Whether that rating is provisional. */
  provisional?: boolean;
  /** For a rematch: the previous match's id and seats, and this waiter's seat in it. */
  rematch?: { previousId: string; seats: Seat[]; seat: number };
  /** The status that the page was last sent, as JSON. */
  told?: string;
}

/** Whether two visitors have the same browser or the same account. */
export function isSameVisitor(a: Visitor, b: Visitor): boolean {
  if (a.guest === b.guest) return true;
  return !!a.player && !!b.player && playerKey(a.player) === playerKey(b.player);
}

/** Returns a key that is the same for waiters who may be seated together. */
export function poolOf({ id, rating, entry, options }: Waiter): string {
  return rating === undefined ? id : JSON.stringify([entry.game.id, options]);
}

/** Returns the number of people that the waiter's match needs. */
export function peopleWanted({ entry, rematch }: Waiter): number {
  return rematch ? peopleIn(rematch.seats) : entry.game.seats!;
}

/** Sends each waiter the status of their wait, if it has changed. */
export function tellWaiters(waiting: readonly Waiter[], games: HostedGames): void {
  const pools = [...Map.groupBy(waiting, poolOf).values()];
  const quick = pools.map(([first]) => first).filter(({ rating }) => rating !== undefined);
  for (const pool of pools) {
    const [first] = pool;
    const { entry, options, rating } = first;
    const wanted = peopleWanted(first);
    const otherPools = quick.filter((other) => other !== first && other.entry === entry);
    const shared: WaitStatus = {
      title: titleOf(entry.game),
      preset: presetOf(entry.game, options),
      seats: entry.game.seats!,
      missing: Math.max(0, wanted - pool.length),
      present: pool.slice(0, wanted).map(({ visitor }) => playingAs(visitor).player),
      awaited: awaitedFor(pool, games),
      otherPresets: rating === undefined ? undefined : otherPools.map((other) => ({
        preset: presetOf(entry.game, other.options)!,
        join: other.id,
        who: playingAs(other.visitor).player,
      })),
    };
    for (const waiter of pool) {
      const { query: { invite }, visitor, socket } = waiter;
      const status = {
        ...shared,
        isHost: invite === undefined ? undefined : isHostOf(invite, visitor),
      };
      const text = JSON.stringify(status);
      if (text !== waiter.told) send(socket, status);
      waiter.told = text;
    }
  }
}

/** Returns the people who have not accepted a rematch, or undefined for any other wait. */
function awaitedFor(pool: Waiter[], games: HostedGames): WaitStatus["awaited"] {
  const { rematch } = pool[0];
  return rematch && seatNames(rematch.seats).flatMap((name, seat) => {
    const isReady = rematch.seats[seat].origin === "bot" ||
      pool.some((waiter) => waiter.rematch!.seat === seat);
    return isReady ? [] : { name, hasLeft: !games.get(rematch.previousId)?.isConnected(seat) };
  });
}
