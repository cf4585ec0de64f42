// Chooses the players for a branch of a session.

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

/**
 * Sets up a branch of a match from `step`, with the user in `userSeat` if that is given. Returns
 * undefined if a player quits at the password prompt.
 */
export async function branchSeats(
  game: Game,
  flags: PlayFlags,
  log: Log,
  step: number,
  userSeat?: number,
): Promise<NextGame | undefined> {
  const seats: Seat[] = [];
  for (const seat of log.seats!) {
    seats.push({ ...seat, ...await currentPlayerOf(seat, log, flags) });
  }
  const turn = new Cursor(game, log).seek(step).session.ask.seat!;
  const lineup = await branchLineup(game, flags, seats, { turn, userSeat });
  if (!lineup) return;
  requireSameSetup(game, log, lineup, "a branch keeps its parent's");
  return { session: branch(game, log, step, lineup.who), flags, lineup };
}

/**
 * Returns the current name and city of a seat's player, following renames. The player is a guest if
 * not registered in this database, as may happen with a recording, or under `--no-record`.
 */
export async function currentPlayerOf(
  { player, city }: Seat,
  { startedMs }: Log,
  flags: PlayFlags,
): Promise<Omit<Seat, "origin">> {
  const guest = { player, city: null };
  if (city === null || !flags.record) return guest;
  using db = await openDatabase(flags, "read");
  const current = currentName(db, { name: player, city }, startedMs);
  const account = current && findAccount(db, current);
  return account ? { player: account.name, city: account.city } : guest;
}
