// Questions that are answered with a line, as in a menu or a form.

import { readAnswer } from "../../games/core/ask.ts";
import { type Frame, ink } from "../../games/core/frame.ts";
import { askLine, type Page } from "./prompt.ts";
import type { Screen } from "./screen.ts";

/** The player has left: by Ctrl-C, Ctrl-D, a signal or the end of the input. */
export class Left extends Error {}

export function leave(): never {
  throw new Left();
}

/** A terminal or a pipe. Waiting for a player who leaves throws `Left`. */
export interface Asker {
  /** A pipe's empty lines are passed over, unless the answer is `optional`. */
  ask(page: Page & { optional?: boolean }): Promise<string>;
}

export function askerOn(screen: Screen): Asker {
  return { ask: async (page) => await askLine(screen, page) ?? leave() };
}

export function info(text: string): string {
  return ink("yellow", text);
}

export function problem(text: string): string {
  return ink("red", text);
}

export function heading(text: string): string {
  return ink(["bold", "magenta"], text);
}

/** Asks until the answer is one of `choices`, or one of the words that `aliases` holds. */
export async function choose(
  io: Asker,
  frame: Frame,
  prompt: string,
  choices: string[],
  aliases?: Record<string, string>,
): Promise<string> {
  let error: string | undefined;
  while (true) {
    const typed = await io.ask({ frame, prompt, error });
    const answer = readAnswer({ id: "menu", prompt, kind: "choice", choices, aliases }, typed);
    if (typeof answer === "string") return answer;
    error = answer.refused;
  }
}

export async function confirm(io: Asker, frame: Frame, question: string): Promise<boolean> {
  return await choose(io, frame, `${question} (y/n)`, ["yes", "no"]) === "yes";
}
