import type { Ask } from "../games/ask.ts";
import { type Frame, ink } from "../games/frame.ts";
import type { Summary } from "./log.ts";
import { inert } from "./screen/inert.ts";
import { seatNames, verdictOf } from "./seats.ts";
import type { Session } from "./session.ts";

/** The session's frame, from a seat's side if one is given: for a phone if `narrow`, and the game has one. */
export function frameOf(session: Session, narrow: boolean, seat?: number): Frame {
  const { game } = session;
  return narrow && game.renderNarrow ? game.renderNarrow(session.view(seat)) : session.frame(seat);
}

/** Whether the seats have different views just now, so that one may hold a secret. */
export function seatsDiffer(session: Session): boolean {
  const views = session.log.seats?.map((_, seat) => JSON.stringify(session.view(seat)));
  return new Set(views).size > 1;
}

/** Whose `turn` it is and who waits or, with no turn, who has won. */
export function turnLine(log: Summary, turn: number | undefined): string {
  if (turn === undefined) return ` ${ink("bold", inert(`${verdictOf(log)}.`))}`;
  const names = seatNames(log.seats!).map((name, seat) =>
    inert(name.endsWith(`(seat ${seat})`) ? name : `${name} (seat ${seat})`)
  );
  const waiting = ink("dim", `against ${names.toSpliced(turn, 1).join(", ")}`);
  return ` ${ink(["bold", "cyan"], `${names[turn]} to play`)} ${waiting}`;
}

/** An ask as a person gets it: without the game's parser, or the candidates that bots pick from. */
export function shownAsk(ask: Ask): Ask {
  return ask.kind === "text"
    ? { id: ask.id, prompt: ask.prompt, seat: ask.seat, kind: "text", candidates: [] }
    : ask;
}
