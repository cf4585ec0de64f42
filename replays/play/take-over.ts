// Taking over a real-time game: in slow motion, or a tick at a time with undo.

import type { Refusal } from "../../games/core/ask.ts";
import type { Frame } from "../../games/core/frame.ts";
import { Cursor } from "../session/cursor.ts";
import type { SessionEngine } from "../session/engine.ts";
import { type Display, type DisplayEvent, isLeaveEvent, type Scene } from "./display.ts";
import type { Driver, Reply } from "./driver.ts";
import { Person } from "./person.ts";
import { Ticker } from "./ticker.ts";

const MIN_SPEED = 1 / 16;

/**
 * The driver for a person who plays a branch. At ticks it adds controls for speed (`-`, `+`),
 * single steps (`.`), undo (`,`) and resuming (`/`). These are not among the keys that a tick is
 * documented to use.
 */
export class TakeOver implements Driver {
  readonly person: Person;
  #speed = 1;
  #stepping = false;
  #usedControls = false;

  constructor(
    readonly display: Display,
    readonly session: SessionEngine,
    readonly frame: () => Frame,
  ) {
    // Wrap the display, so that the ticker's scenes show the controls and their keys are handled.
    this.person = new Person(
      new Ticker(
        {
          show: (scene) => this.#show(scene),
          next: async (deadline) => this.#intercept(await display.next(deadline)),
          ask: (question) => display.ask(question),
          wake: () => display.wake(),
          putBack: (event) => display.putBack?.(event),
          unfoldsFrom: () => display.unfoldsFrom?.(),
          get canRun(): boolean {
            return display.canRun;
          },
        },
        frame,
        false,
      ),
    );
  }

  /** Counts down to the first tick. Returns false if the player leaves instead. */
  async begin(): Promise<boolean> {
    const { ask } = this.session;
    return ask.kind !== "tick" || await this.person.ticker.countDown(ask) || this.#stepping;
  }

  /** Returns the reply to the session's current ask, which an undo may change while this waits. */
  async reply(): Promise<Reply | undefined> {
    while (true) {
      const { ask } = this.session;
      if (ask.kind !== "tick") return this.person.reply(ask);
      if (!this.#stepping) {
        const reply = await this.person.reply({ ...ask, micros: ask.micros / this.#speed });
        if (reply || !this.#stepping) return reply;
      }
      const key = await this.#nextKey({ kind: "tick", frame: this.frame(), ask, watching: false });
      if (key === undefined) return;
      if (Object.hasOwn(ask.keys, key)) return { typed: ask.keys[key] };
      if (key === ".") return { typed: ask.idle };
      if (key === ",") this.#undo();
      if (key === "/") {
        this.#stepping = false;
        this.person.ticker.restart();
      }
    }
  }

  refused(refusal: Refusal): void {
    this.person.refused(refusal);
  }

  /**
   * Called when the game ends. If the player has used slow motion or single steps, lets them undo
   * the last step. Returns whether they did.
   */
  async offerUndo(): Promise<boolean> {
    this.#stepping = this.#usedControls;
    while (this.#stepping) {
      const key = await this.#nextKey({ kind: "over", frame: this.frame() });
      if (key === undefined || key === "/") break;
      if (key !== ",") continue;
      this.#undo();
      return true;
    }
    return false;
  }

  /** Shows `scene` and returns the name of the next event, or undefined if the player leaves. */
  async #nextKey(scene: Scene): Promise<string | undefined> {
    this.#show(scene);
    const event = (await this.display.next())!;
    this.#adjustSpeed(event.name);
    return isLeaveEvent(event) ? undefined : event.name;
  }

  #show(scene: Scene): void {
    const takeOver = { step: this.session.steps, speed: this.#speed, stepping: this.#stepping };
    this.display.show({ ...scene, takeOver });
  }

  /**
   * Handles the control keys while the clock runs. A key that starts single-stepping is turned into
   * a `quit` event, which makes the ticker return.
   */
  #intercept(event: DisplayEvent | undefined): DisplayEvent | undefined {
    if (!event || this.session.outcome || this.session.ask.kind !== "tick") return event;
    this.#adjustSpeed(event.name);
    if (event.name !== "." && event.name !== ",") return event;
    this.#stepping = this.#usedControls = true;
    return { name: "quit", at: event.at };
  }

  #adjustSpeed(key: string): void {
    if (key === "-") this.#speed = Math.max(MIN_SPEED, this.#speed / 2);
    if (key === "+" || key === "=") this.#speed = Math.min(1, this.#speed * 2);
    this.#usedControls ||= this.#speed < 1;
  }

  /**
   * Undoes the last step. Steps that are stored under an id never change, so the shortened branch
   * gets a new id.
   */
  #undo(): void {
    const { session, session: { game, log } } = this;
    const before = { ...log };
    const step = log.steps - 1;
    if (step < 0) return;
    log.id = crypto.randomUUID();
    log.parentStep = Math.min(log.parentStep!, step);
    session.restart();
    new Cursor(game, before, session).seek(step);
  }
}
