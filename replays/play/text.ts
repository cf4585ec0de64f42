// What `--text` adds to a request, for a bot that reads the screen as a person does.

import type { Frame } from "../../games/core/frame.ts";
import { safeLine } from "../screen/escape.ts";
import type { SessionEngine } from "../session/engine.ts";

export interface TextFields {
  /** The seat's frame as plain text, without colours or trailing spaces. */
  screen: string;
  /** The game's rules in words. Only in a game's first request, and only if the game has them. */
  instructions?: string;
}

export function plainScreen(frame: Frame): string {
  return frame.map((line) => safeLine(line, false).trimEnd()).join("\n");
}

export function textFields(
  session: SessionEngine,
  seat: number | undefined,
  isFirst: boolean,
): TextFields {
  const screen = plainScreen(session.frame(seat));
  const { instructions } = session.game;
  return isFirst && typeof instructions === "string" ? { screen, instructions } : { screen };
}
