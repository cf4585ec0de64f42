import type { Header } from "../../replays/session/header.ts";
import type { Player } from "../../replays/session/names.ts";
import type { Owner } from "../../replays/store/sessions/owners.ts";

/** The name of a guest who has given none. */
export const GUEST = "guest";

/** Whoever asked a server for a page or a game. */
export interface Visitor {
  /** What the store knows their browser by. */
  guest: string;
  /** The name that they play under as a guest. */
  name: string;
  /** While they are logged in: who they are, and the token that says so. */
  player?: Player;
  login?: string;
}

export function ownerOf({ player, guest }: Visitor): Owner {
  return player ?? guest;
}

/** Who a visitor is in a session's header. */
export function playingAs({ player, name }: Visitor): Pick<Header, "origin" | "player" | "city"> {
  return { origin: "live", player: player?.name ?? name, city: player?.city ?? null };
}
