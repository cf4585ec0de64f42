import type { Ask } from "../../games/core/ask.ts";
import { type Frame, ink } from "../../games/core/frame.ts";
import { endingWords } from "../../games/core/game.ts";
import type { SessionEngine } from "../session/engine.ts";
import { isDecided, type Summary } from "../session/log.ts";
import { seatNames, verdictAndReason, verdictOf } from "../session/seats.ts";
import { escapeControls } from "./escape.ts";

/** The session's frame, from a seat's side if one is given: for a phone if `narrow`, and the game has one. */
export function frameOf(session: SessionEngine, narrow: boolean, seat?: number): Frame {
  const { game } = session;
  return narrow && game.renderNarrow ? game.renderNarrow(session.view(seat)) : session.frame(seat);
}

/** Whether the seats have different views just now, so that one may hold a secret. */
export function seatsDiffer(session: SessionEngine): boolean {
  const views = session.log.seats?.map((_, seat) => JSON.stringify(session.view(seat)));
  return new Set(views).size > 1;
}

/** Whose `turn` it is and who waits or, with no turn, who has won. */
export function turnLine(log: Summary, turn: number | undefined): string {
  if (turn === undefined) return ` ${ink("bold", escapeControls(`${verdictOf(log)}.`))}`;
  const names = seatNames(log.seats!).map((name, seat) =>
    escapeControls(name.endsWith(`(seat ${seat})`) ? name : `${name} (seat ${seat})`)
  );
  const waiting = ink("dim", `against ${names.toSpliced(turn, 1).join(", ")}`);
  return ` ${ink(["bold", "cyan"], `${names[turn]} to play`)} ${waiting}`;
}

/** How a decided game has ended. */
export interface End {
  /** The ending in the game's own words. With seats they say who has won, and there is no score. */
  words: string;
  score?: number;
}

export function endOf({ game, log }: SessionEngine): End | undefined {
  if (!isDecided(log)) return;
  if (log.seats) return { words: verdictAndReason(game, log)! };
  return { words: endingWords(game, log.ending!), score: log.score! };
}

/** An ask as a person gets it: without the game's parser, or the candidates that bots pick from. */
export function shownAsk(ask: Ask): Ask {
  return ask.kind === "text"
    ? { id: ask.id, prompt: ask.prompt, seat: ask.seat, kind: "text", candidates: [] }
    : ask;
}
