// The lobby's lists, as one visitor sees them, and the socket that keeps them up to date.

import { titleOf } from "../../../games/core/game.ts";
import { presetOf } from "../../../games/core/options.ts";
import { unfinishedMatches } from "../../../replays/store/sessions/unfinished.ts";
import type { LobbyListing } from "../match-protocol.ts";
import { CLOSED } from "../protocol.ts";
import { ownerOf, playingAs, type Visitor } from "../visitor.ts";
import type { Lobby } from "./lobby.ts";
import { closeOnError, send } from "./socket.ts";
import { isSameVisitor } from "./waiters.ts";

const POLL_MS = 400;
/** The maximum length of each list. */
const MAX_LISTED = 30;

function listingFor({ db, games, waiting }: Lobby, visitor: Visitor): LobbyListing {
  const open = waiting.filter(({ rating }) => rating !== undefined);
  const ownIds = unfinishedMatches(db, ownerOf(visitor), MAX_LISTED).map(({ id }) => id);
  const matches = games.matches().reverse().map(({ session }) => session);
  const isOwn = ({ id }: { id: string }): boolean => ownIds.includes(id);
  const listed = ({ id, game, log }: typeof matches[number]): LobbyListing["running"][number] => (
    { id, game: game.id, title: titleOf(game), seats: log.seats! }
  );
  return {
    own: matches.filter(isOwn).map(listed),
    open: open.slice(0, MAX_LISTED).map(({ entry: { game }, ...waiter }) => ({
      game: game.id,
      title: titleOf(game),
      preset: presetOf(game, waiter.options),
      join: waiter.id,
      who: playingAs(waiter.visitor),
      rating: waiter.visitor.player && waiter.rating,
      provisional: waiter.visitor.player && waiter.provisional,
      isOwn: isSameVisitor(waiter.visitor, visitor),
    })),
    running: matches.filter((match) => !isOwn(match)).slice(0, MAX_LISTED).map(listed),
  };
}

/** Sends `socket` the lobby's lists, now and whenever they change. */
export function followLobby(socket: WebSocket, lobby: Lobby, visitor: Visitor): void {
  let sent = "";
  function poll(): void {
    try {
      const listing = listingFor(lobby, visitor);
      const text = JSON.stringify(listing);
      if (text !== sent) send(socket, listing);
      sent = text;
    } catch (error) {
      closeOnError(error, [socket], lobby.games.services.reportError);
    }
  }
  const timer = setInterval(poll, POLL_MS);
  socket.onmessage = () => socket.close(CLOSED.refused, "The lobby takes no messages.");
  socket.addEventListener("close", () => clearInterval(timer));
  poll();
}
