// Prompts for menus and forms, which are answered with a line of text.

import { readAnswer } from "../../games/core/ask.ts";
import { type Frame, ink } from "../../games/core/frame.ts";
import { askLine, type Page } from "./prompt.ts";
import type { Screen } from "./screen.ts";

/** Thrown when the player quits, by Ctrl-C, Ctrl-D, a signal or the end of the input. */
export class QuitError extends Error {}

export function quit(): never {
  throw new QuitError();
}

/** Reads answers from a terminal or a pipe. `ask` throws `QuitError` if the player quits. */
export interface Prompter {
  /** Empty lines from a pipe are skipped, unless the answer is `optional`. */
  ask(page: Page & { optional?: boolean }): Promise<string>;
}

export function prompterOn(screen: Screen): Prompter {
  return { ask: async (page) => await askLine(screen, page) ?? quit() };
}

export function info(text: string): string {
  return ink("yellow", text);
}

export function errorText(text: string): string {
  return ink("red", text);
}

export function heading(text: string): string {
  return ink(["bold", "magenta"], text);
}

/** Repeats the prompt until the answer is one of `choices` or a key of `aliases`. */
export async function choose(
  io: Prompter,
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

export async function confirm(io: Prompter, frame: Frame, question: string): Promise<boolean> {
  return await choose(io, frame, `${question} (y/n)`, ["yes", "no"]) === "yes";
}
