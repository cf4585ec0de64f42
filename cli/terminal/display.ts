import { type Frame, ink, wrap } from "../../games/frame.ts";
import { SIGNAL } from "../../replays/play/beats.ts";
import type { Display, DisplayEvent, Question, Scene } from "../../replays/play/display.ts";
import { widthOf } from "../../replays/screen/cells.ts";
import { Session } from "../../replays/session.ts";
import { askLine, showPage } from "./prompt.ts";
import { replayPicture } from "./replay.ts";
import { requireRedrawing, type Screen } from "./screen.ts";

const QUIT = "Ctrl-C: quit";

interface Size {
  columns: number;
  rows: number;
}

/** Puts the core's scenes into words and lines on a terminal's screen. */
export class TerminalDisplay implements Display {
  /** The size of a real-time game's picture, without the line of hints. */
  readonly #needs: Size;

  /** `live` is the session that will be played on it, if one will. */
  constructor(readonly screen: Screen, live?: Session) {
    this.#needs = live ? sizeOf(live) : { columns: 0, rows: 0 };
  }

  get fits(): boolean {
    return this.screen.columns >= this.#needs.columns && this.screen.rows > this.#needs.rows;
  }

  show(scene: Scene): void {
    const { screen } = this, { frame } = scene;
    const trigger = screen.plain ? "Enter" : "Space or Enter";
    const page = (line: string, remark: string): void => showPage(screen, { frame, remark }, line);
    if (!["steady", "signal", "over"].includes(scene.kind)) requireRedrawing();
    switch (scene.kind) {
      case "ready":
        return this.#showRunning(
          frame,
          `${ink(["bold", "yellow"], "Ready?")}   ${scene.ask.prompt}`,
        );
      case "countdown": {
        const count = ink(["bold", "yellow"], `Your turn in ${scene.count}...`);
        return this.#showRunning(frame, `${count}   ${scene.ask.prompt}`);
      }
      case "tick": {
        const hints = `${scene.watching ? "Watching" : scene.ask.prompt}   Ctrl-C: pause`;
        return this.#showRunning(frame, ink("dim", hints));
      }
      case "paused": {
        const label = ink(["bold", "inverse"], " PAUSED ");
        return this.#showRunning(frame, `${label}  Enter: continue   ${QUIT}`);
      }
      case "steady":
        return page(scene.ask.prompt, `Wait for the signal, then press ${trigger}.`);
      case "signal":
        return page(SIGNAL, `Press ${trigger}.`);
      case "thinking":
        return page(scene.line, `Thinking...   ${QUIT}`);
      case "typing":
        return page(scene.line, `Watching   ${QUIT}`);
      case "over":
        return screen.show(frame);
      case "replay":
        return screen.show(replayPicture(screen, scene));
    }
  }

  ask({ ask, remark = QUIT, ...question }: Question): Promise<string | undefined> {
    return askLine(this.screen, { ...question, prompt: ask.prompt, remark });
  }

  next(deadline?: number): Promise<DisplayEvent | undefined> {
    return this.screen.events.next(deadline);
  }

  wake(): void {
    this.screen.events.emit({ name: "wake" });
  }

  #showRunning(frame: Frame, footer: string): void {
    const { screen } = this, needs = this.#needs;
    if (this.fits) return screen.show([...frame, footer]);
    const message = `Paused: the window is too small. It is ${screen.columns}x${screen.rows} and ` +
      `the game needs ${needs.columns}x${needs.rows + 1}. Enlarge it, or Ctrl-C to quit.`;
    screen.show(wrap(message, screen.columns));
  }
}

/** The window that a game needs. Looks may overflow it: a warped picture is the player's choice. */
function sizeOf(session: Session): Size {
  const { game, log } = session;
  const frames = [session.frame()];
  if (game.freeOptions && session.ask.kind === "tick") {
    const rules = Object.entries(Object(log.options))
      .filter(([key]) => !game.freeOptions!.includes(key));
    frames.push(new Session(game, { ...log, options: Object.fromEntries(rules) }).frame());
  }
  const widths = frames.map((frame) => Math.max(0, ...frame.map(widthOf)));
  return { columns: Math.min(...widths), rows: frames[0].length };
}
