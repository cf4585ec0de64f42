// The screen of `play --watch`. It adds a status under every frame, and has keys of its own.

import type { WatchStatus } from "../../bench/watch/watched-game.ts";
import { type Frame, ink, wrap } from "../../games/core/frame.ts";
import type { DisplayEvent } from "../../replays/play/display.ts";
import { EventQueue } from "../../replays/play/events.ts";
import { interrupted } from "../process/interrupt.ts";
import { ConsoleTail } from "./console-tail.ts";
import type { Key } from "./keys.ts";
import { Screen } from "./screen.ts";

/** A file has been saved, or the author wants a new game, or to move by a number of steps. */
export type Control = "save" | "new" | number;

const LEAP = 20;
/** The control for each event's name. A game cannot bind a key with Ctrl. */
const CONTROLS = new Map<string, Control>([
  ["save", "save"],
  ["ctrl-n", "new"],
  ["ctrl-u", -1],
  ["ctrl-r", 1],
  ["ctrl-b", -LEAP],
  ["ctrl-f", LEAP],
]);
const HINTS = `Ctrl-U: back  Ctrl-R: forward  Ctrl-B/F: by ${LEAP}  Ctrl-N: new`;

/** Once a control has been read, this gives `quit` until it is taken, which ends any play. */
class ControlQueue extends EventQueue<Key> {
  #control: Control | undefined;
  /** Whether a key has been read since the last control. */
  hasReadKey = false;

  override async next(deadline?: number): Promise<DisplayEvent<Key> | undefined> {
    if (this.#control === undefined) {
      const event = await super.next(deadline);
      this.#control = event && CONTROLS.get(event.name);
      this.hasReadKey ||= event?.key !== undefined;
      if (this.#control === undefined) return event;
    }
    return { name: "quit", at: performance.now() };
  }

  override putBack(event: DisplayEvent<Key>): void {
    if (this.#control === undefined) super.putBack(event);
  }

  /**
   * Returns the control that ended play, if one did. Repeats that are already waiting are merged
   * into it, so that a held key does not go on after it is let go.
   */
  async takeControl(): Promise<Control | undefined> {
    const control = this.#control;
    this.#control = undefined;
    this.hasReadKey = false;
    if (control === undefined) return;
    for (let count = 1;; count++) {
      const event = await super.next(0);
      if (event && CONTROLS.get(event.name) === control) continue;
      if (event) super.putBack(event);
      return typeof control === "number" ? control * count : control;
    }
  }
}

export class WatchScreen extends Screen {
  override readonly events: ControlQueue = new ControlQueue(interrupted);
  /** What the game has logged. It fills the rows that are left under the status. */
  readonly logged = new ConsoleTail();
  /** The lines that were last shown above the status. */
  #above: Frame = [];

  constructor(readonly status: () => WatchStatus) {
    super();
  }

  /**
   * The status gets the rows that the game leaves free. If those are too few, it also takes the
   * game's last row, which holds its hints, until the next key.
   */
  override show(frame: Frame, cursor?: { row: number; column: number }): void {
    const status = this.#statusLines();
    const needsRow = frame.length + status.length > this.rows && !this.events.hasReadKey;
    this.#above = needsRow ? frame.slice(0, -1) : frame;
    super.show(this.#withLogged([...this.#above, ...status]), cursor);
  }

  /**
   * Shows `lines` and the status under a frame, whose top is cut off if there is too little room.
   */
  showWithLines(frame: Frame, lines: string[]): void {
    const status = this.#statusLines();
    const room = Math.max(0, this.rows - lines.length - status.length);
    const gap = frame.length > 0 && frame.length < room ? [""] : [];
    this.#above = [...frame.slice(Math.max(0, frame.length - room)), ...gap, ...lines];
    super.show(this.#withLogged([...this.#above, ...status]));
  }

  /** Replaces the status with a line that says why nothing responds. */
  announceReload(): void {
    super.show([...this.#above.slice(0, this.rows - 1), ink("yellow", "Reloading...")]);
  }

  override [Symbol.dispose](): void {
    this.logged[Symbol.dispose]();
    super[Symbol.dispose]();
  }

  #withLogged(lines: Frame): Frame {
    return [...lines, ...this.logged.last(this.rows - lines.length)];
  }

  #statusLines(): string[] {
    const { step, steps, news } = this.status();
    const position = ink("inverse", ` Step ${step}${steps > step ? ` of ${steps}` : ""} `);
    return [
      ...news ? wrap(news, this.columns).map((line) => ink("yellow", line)) : [],
      `${position} ${ink("dim", HINTS)}`,
    ];
  }
}
