// What every front end shows of a session: its frame, its ask, whose turn it is, and how it ended.

import type { Ask } from "../../games/core/ask.ts";
import type { ColourOptions } from "../../games/core/colour-render.ts";
import { type Frame, ink } from "../../games/core/frame.ts";
import { endingText } from "../../games/core/game.ts";
import type { SessionEngine } from "../session/engine.ts";
import { isDecided, type Summary } from "../session/log.ts";
import { seatNames, verdictAndReason, verdictOf } from "../session/seats.ts";
import { escapeControls } from "./escape.ts";

/** How a page or an image draws a game that has coloured frames. */
export const ON_BACKDROP: ColourOptions = { backdrop: true };

/**
 * Returns the session's frame in a page, as seen by `seat` if one is given. With `narrow`, returns
 * the frame for a phone, if the game has one.
 */
export function frameOf(session: SessionEngine, narrow: boolean, seat?: number): Frame {
  return session.frame(seat, namesOf(session.log), narrow, ON_BACKDROP);
}

/** Like {@link frameOf}, but always from the game's own `render`, which any display can show. */
export function plainFrameOf(session: SessionEngine, narrow: boolean, seat?: number): Frame {
  return session.frame(seat, namesOf(session.log), narrow);
}

function namesOf({ seats }: Summary): string[] | undefined {
  return seats && seatNames(seats).map(escapeControls);
}

/** Whether the seats currently have different views, in which case a view may contain a secret. */
export function seatsDiffer(session: SessionEngine): boolean {
  const views = session.log.seats?.map((_, seat) => JSON.stringify(session.view(seat)));
  return new Set(views).size > 1;
}

/**
 * Returns a line that says whose turn it is and against whom, or who won if `turn` is undefined.
 */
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
  /** The ending in the game's own words. In a match, this also says who won. */
  words: string;
  /** Absent in a match. */
  score?: number;
}

export function endOf({ game, log }: SessionEngine): End | undefined {
  if (!isDecided(log)) return;
  if (log.seats) return { words: verdictAndReason(game, log)! };
  return { words: endingText(game, log.ending!), score: log.score! };
}

/** Returns the ask to show to a person, without a text ask's parser or its candidates for bots. */
export function shownAsk(ask: Ask): Ask {
  return ask.kind === "text"
    ? { id: ask.id, prompt: ask.prompt, seat: ask.seat, kind: "text", candidates: [] }
    : ask;
}
