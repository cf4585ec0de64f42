import type { Ask } from "../games/ask.ts";
import type { Frame } from "../games/frame.ts";
import type { Session } from "./session.ts";

/** The session's frame: for a phone if `narrow`, and the game has one. */
export function frameOf(session: Session, narrow: boolean): Frame {
  const { game } = session;
  return narrow && game.renderNarrow ? game.renderNarrow(session.view()) : session.frame();
}

/** An ask as a person gets it: without the game's parser, or the candidates that bots pick from. */
export function shownAsk(ask: Ask): Ask {
  return ask.kind === "text"
    ? { id: ask.id, prompt: ask.prompt, seat: ask.seat, kind: "text", candidates: [] }
    : ask;
}
