import type { Header } from "../../replays/session/header.ts";
import type { Player } from "../../replays/session/names.ts";
import type { Owner } from "../../replays/store/sessions/owners.ts";

/** The name of a guest who has given none. */
export const GUEST = "guest";

/** The person, guest or logged in, who sent a request to the server. */
export interface Visitor {
  /** The hash of the guest cookie, which identifies the browser in the database. */
  guest: string;
  /** The name that the visitor plays under while not logged in. */
  name: string;
  /** The registered player. Absent, like the `login` token, unless the visitor is logged in. */
  player?: Player;
  login?: string;
  /** The time of the last rename that this browser's player has said that they know of. */
  knownRenameMs?: number;
}

export function ownerOf({ player, guest }: Visitor): Owner {
  return player ? { ...player, guest } : guest;
}

/** Returns the fields of a session's header that identify the visitor. */
export function playingAs({ player, name }: Visitor): Pick<Header, "origin" | "player" | "city"> {
  return { origin: "live", player: player?.name ?? name, city: player?.city ?? null };
}
