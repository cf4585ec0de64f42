// Input and output for FURY's menus, on a terminal or through a pipe.

import process from "node:process";
import { InputError } from "../../games/core/errors.ts";
import { type Frame, ink } from "../../games/core/frame.ts";
import { lines } from "../../replays/formats/lines.ts";
import { unlessAborted } from "../../replays/play/abort.ts";
import { isLeaveEvent } from "../../replays/play/display.ts";
import type { Driver, Reply } from "../../replays/play/driver.ts";
import { promptLine } from "../../replays/play/keyframes.ts";
import { playOn, type StopReason } from "../../replays/play/loop.ts";
import { escapeControls, safeLine } from "../../replays/screen/escape.ts";
import { type Drivers, playOnScreen } from "../play/drivers.ts";
import type { NextGame } from "../play/loop.ts";
import { catchInterrupts, interrupted } from "../process/interrupt.ts";
import { hasColour, write, writeLines } from "../process/output.ts";
import { type Prompter, prompterOn, quit } from "../terminal/questions.ts";
import { Screen } from "../terminal/screen.ts";
import { INTRO, LOGO } from "./pages.ts";

/** The operations that the menus need from a terminal or a pipe. */
export interface Console extends Prompter, Disposable {
  /** The screen, for replays. Absent for a pipe or a dumb terminal. */
  screen?: Screen;
  /** Shows a page of text. On a terminal, waits for Enter. */
  showText(frame: Frame): Promise<void>;
  /** Shows `lines` under `frame` one character at a time. Does nothing for a pipe. */
  typewrite(frame: Frame, lines: string[]): Promise<void>;
  /**
   * Plays a battle until it ends, reaches `--max-steps` or the player leaves. `save` is called
   * before each prompt.
   */
  battle(game: NextGame, drivers: Drivers, save: () => void): Promise<StopReason>;
}

const KEYSTROKE_MS = 12;
/** After this many refused answers in a row, a pipe is assumed not to contain answers at all. */
const MAX_REFUSALS = 100;

export function terminalConsole(): Console {
  const screen = new Screen();
  const { ask } = prompterOn(screen);
  return {
    screen: screen.dumb ? undefined : screen,
    ask,
    showText: async (frame) =>
      void await ask({ frame, prompt: "Press Enter to go on", secret: true }),
    async typewrite(frame, lines): Promise<void> {
      // Skip the animation if keys are queued, since it would consume the first key of a paste.
      if (screen.events.hasQueuedKeys) return;
      const text = lines.join("\n");
      for (let length = 1; length <= text.length; length++) {
        const typed = text.slice(0, length).split("\n").map((line) => ink("yellow", line));
        screen.show([...frame, ...typed]);
        const wait = length === text.length ? 25 * KEYSTROKE_MS : KEYSTROKE_MS;
        const event = await screen.events.next(performance.now() + wait);
        if (isLeaveEvent(event)) quit();
        if (event?.key) return;
      }
    },
    battle: (game, drivers, save) => playOnScreen(screen, game, drivers, save),
    [Symbol.dispose]: () => screen[Symbol.dispose](),
  };
}

/**
 * Returns a console that prints each page in turn, and reads one answer a line. With `quiet`, pages
 * go to standard error, which leaves standard output for JSON.
 */
export function pipeConsole(quiet: boolean): Console {
  catchInterrupts();
  const stream = quiet ? process.stderr : process.stdout;
  const input = lines("standard input", Deno.stdin.readable);
  let first = true;
  let refusals = 0;

  /** Prints a page. The logo is left out of every page but the first. */
  function show(frame: Frame): void {
    const repeated = !first && LOGO.every((line, i) => frame[i] === line);
    first = false;
    if (frame.length) writeLines(stream, [...frame.slice(repeated ? LOGO.length : 0), ""]);
  }

  async function read(page: Parameters<Console["ask"]>[0]): Promise<string | undefined> {
    refusals = page.error ? refusals + 1 : 0;
    if (refusals === MAX_REFUSALS) {
      throw new InputError(
        `standard input: ${refusals} answers in a row were refused. ${page.error}`,
      );
    }
    show(page.frame);
    if (page.error) writeLines(stream, [ink("red", escapeControls(page.error))]);
    write(stream, safeLine(promptLine(page.prompt), hasColour(stream)));
    while (true) {
      const next = await unlessAborted(input.next(), interrupted);
      const line = next?.done === false ? next.value : undefined;
      if (line?.trim() === "" && !page.optional) continue;
      if (page.frame === INTRO && /^\s*@/.test(line ?? "")) {
        throw new InputError(
          "standard input is a script, not answers to the menus; add --script -",
        );
      }
      writeLines(stream, [page.secret ? "" : escapeControls(line?.trim() ?? ""), ""]);
      return line;
    }
  }

  return {
    ask: async (page) => await read(page) ?? quit(),
    showText: (frame) => Promise.resolve(show(frame)),
    typewrite: () => Promise.resolve(),
    battle({ session, flags: { maxSteps } }, { bySeat }, save): Promise<StopReason> {
      let error: string | undefined;
      const person: Driver = {
        async reply({ prompt, seat }): Promise<Reply | undefined> {
          const typed = await read({ frame: error ? [] : session.frame(seat), prompt, error });
          error = undefined;
          return typed === undefined ? undefined : { typed };
        },
        refused: ({ refused }) => void (error = refused),
      };
      return playOn(session, bySeat.map((bot) => bot ?? person), { maxSteps, beforeAsk: save });
    },
    [Symbol.dispose](): void {},
  };
}
