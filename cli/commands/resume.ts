import { InputError } from "../../games/errors.ts";
import { branch } from "../../replays/cursor.ts";
import type { Header } from "../../replays/header.ts";
import { presentName } from "../../replays/store/former.ts";
import { findAccount } from "../../replays/store/players.ts";
import type { Flags } from "../flags.ts";
import { loadLog, openDatabase, verifiedGame } from "../open.ts";
import { conduct } from "../play/conduct.ts";
import { requireSameSetup } from "../play/setup.ts";
import { seatPlayer } from "../play/start.ts";

export async function run(flags: Flags, name: string): Promise<void> {
  const log = await loadLog(flags, name);
  const game = await verifiedGame(flags, name, log);
  const step = flags.at ?? log.steps;
  const latest = log.ending === null ? log.steps : log.steps - 1;
  if (step > latest) {
    const state = log.ending === null ? "stops" : `ended (${log.ending})`;
    throw new InputError(
      `${name} ${state} at step ${log.steps}; give --at a step from 0 to ${latest}`,
    );
  }
  if (flags.maxSteps !== undefined && flags.maxSteps <= step) {
    throw new InputError(
      `--max-steps counts the ${step} steps taken over too; give more than that`,
    );
  }
  const seat = await seatPlayer(game, flags);
  if (!seat) return;
  requireSameSetup(game, log, seat.script, "a branch keeps its parent's");
  const isSomeoneElse = flags.player !== undefined || flags.bot || log.origin === "bot";
  const who = isSomeoneElse ? seat.who : { ...seat.who, ...await playerOf(log, flags) };
  await conduct(branch(game, log, step, who), flags, seat);
}

/** A recording may name a player who is not registered here, and who is then a guest. */
async function playerOf(log: Header, flags: Flags): Promise<Pick<Header, "player" | "city">> {
  const guest = { player: log.player, city: null };
  if (log.city === null || !flags.record) return guest;
  using db = await openDatabase(flags, "read");
  const now = presentName(db, { name: log.player, city: log.city }, log.startedMs);
  const account = now && findAccount(db, now);
  return account ? { player: account.name, city: account.city } : guest;
}
