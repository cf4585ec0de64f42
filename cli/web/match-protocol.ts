// The socket messages of matches and the lobby. See protocol.ts.

import type { Seat } from "../../replays/session/header.ts";
import type { GameState } from "./protocol.ts";

/** The query parameters that choose a match. */
export interface MatchQuery {
  /** In a game with seats: `anyone` for a quick match, or else `bot`. */
  with?: string;
  /** For a quick match: the `join` id, from the lobby's listing, of the waiting player to join. */
  join?: string;
  /** The secret of an invitation. Players who send the same secret are seated in the same match. */
  invite?: string;
  /** The id of a finished match to play again with the same players. */
  rematch?: string;
}

/** The extra fields of a {@link GameState} in a match. Every change is sent to all players. */
export interface MatchFields {
  /** The seat of the page that receives these fields. Absent for a spectator. */
  seat?: number;
  seats: Seat[];
  /** The seat whose turn it is. Absent once the match is decided. */
  turn?: number;
  /** The time left for this turn, if there is a clock. */
  leftMs?: number;
  /** The seats whose players have no page connected. */
  offline?: number[];
  /** Whether a seat has yet to move, so that a resignation or a timeout aborts the match. */
  canAbort?: boolean;
  /** Whether another player is waiting for a rematch. */
  rematch?: boolean;
}

/** Sent to a waiting player: how many players are missing, and whether no one else is waiting. */
export interface WaitStatus {
  missing: number;
  alone: boolean;
}

export type MatchState = GameState & MatchFields;

/** A message to a player who has no seat yet. `taken` is the id of a match that is full. */
export type LobbyMessage = WaitStatus | { taken: string };

/** The lobby's lists of waiting players and running matches, which are sent on every change. */
export interface LobbyListing {
  open: {
    game: string;
    title: string;
    preset?: string;
    join: string;
    who: Seat;
    rating?: number;
  }[];
  running: { id: string; title: string; seats: Seat[] }[];
}
