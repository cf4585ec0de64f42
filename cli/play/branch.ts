// Who plays a branch of a session.

import type { Game } from "../../games/core/game.ts";
import { branch, Cursor } from "../../replays/session/cursor.ts";
import type { Seat } from "../../replays/session/header.ts";
import type { Log } from "../../replays/session/log.ts";
import { findAccount } from "../../replays/store/club/players.ts";
import { currentName } from "../../replays/store/club/renames.ts";
import { openDatabase } from "../lookup/database.ts";
import type { PlayFlags } from "./flags.ts";
import type { NextGame } from "./loop.ts";
import { branchLineup } from "./seat-assigner.ts";
import { requireSameSetup } from "./setup.ts";

/** A new session that goes on from `step` of a game with seats. The user has the seat `taken`. */
export async function branchSeats(
  game: Game,
  flags: PlayFlags,
  log: Log,
  step: number,
  taken?: number,
): Promise<NextGame | undefined> {
  const seats: Seat[] = [];
  for (const seat of log.seats!) seats.push({ ...seat, ...await playerOf(seat, log, flags) });
  const turn = new Cursor(game, log).seek(step).session.ask.seat!;
  const lineup = await branchLineup(game, flags, seats, { turn, taken });
  if (!lineup) return;
  requireSameSetup(game, log, lineup, "a branch keeps its parent's");
  return { session: branch(game, log, step, lineup.who), flags, lineup };
}

/** A recording may name a player who is not registered here, and who is then a guest. */
export async function playerOf(
  { player, city }: Seat,
  { startedMs }: Log,
  flags: PlayFlags,
): Promise<Omit<Seat, "origin">> {
  const guest = { player, city: null };
  if (city === null || !flags.record) return guest;
  using db = await openDatabase(flags, "read");
  const now = currentName(db, { name: player, city }, startedMs);
  const account = now && findAccount(db, now);
  return account ? { player: account.name, city: account.city } : guest;
}
