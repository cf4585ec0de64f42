// Taking over a real-time game: in slow motion, or a tick at a time with undo.

import type { Refusal } from "../../games/core/ask.ts";
import type { Frame } from "../../games/core/frame.ts";
import { Cursor, keepNotes } from "../session/cursor.ts";
import type { SessionEngine } from "../session/engine.ts";
import { boundKey } from "./bindings.ts";
import {
  type Display,
  type DisplayEvent,
  isLeaveEvent,
  type Scene,
  type TakeOverControl,
  type TakeOverState,
} from "./display.ts";
import type { Driver, Reply } from "./driver.ts";
import { Person } from "./person.ts";
import { Ticker } from "./ticker.ts";

const MIN_SPEED = 1 / 16;

/** The keys of each control. A game cannot bind the last, so one is always left. */
const CONTROL_KEYS: Record<TakeOverControl, string[]> = {
  slower: ["-", "ctrl-l"],
  faster: ["+", "=", "ctrl-f"],
  step: [".", "ctrl-n"],
  undo: [",", "ctrl-u"],
  run: ["/", "ctrl-r"],
};
const CONTROLS = Object.keys(CONTROL_KEYS) as TakeOverControl[];

/**
 * The driver for a person who plays a branch. At ticks it adds controls for speed, single steps,
 * undo and resuming.
 */
export class TakeOver implements Driver {
  readonly person: Person;
  #speed = 1;
  #stepping = false;
  #usedControls = false;
  /**
   * Every key that a tick has bound so far. Such a key is never a control, even after that tick.
   */
  readonly #gameKeys: Record<string, string> = {};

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
    if (ask.kind !== "tick") return true;
    Object.assign(this.#gameKeys, ask.keys);
    return await this.person.ticker.countDown(ask) || this.#stepping;
  }

  /** Returns the reply to the session's current ask, which an undo may change while this waits. */
  async reply(): Promise<Reply | undefined> {
    while (true) {
      const { ask } = this.session;
      if (ask.kind !== "tick") return this.person.reply(ask);
      Object.assign(this.#gameKeys, ask.keys);
      if (!this.#stepping) {
        const reply = await this.person.reply({ ...ask, micros: ask.micros / this.#speed });
        if (reply || !this.#stepping) return reply;
      }
      const event = await this.#nextEvent({
        kind: "tick",
        frame: this.frame(),
        ask,
        watching: false,
      });
      if (!event) return;
      const key = boundKey(ask.keys, event);
      if (key !== undefined) return { typed: ask.keys[key] };
      const control = this.#controlFor(event);
      if (control === "step") return { typed: ask.idle };
      if (control === "undo") this.#undo();
      if (control === "run") {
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
      const event = await this.#nextEvent({ kind: "over", frame: this.frame() });
      if (!event || this.#controlFor(event) === "run") break;
      if (this.#controlFor(event) !== "undo") continue;
      this.#undo();
      return true;
    }
    return false;
  }

  /** Shows `scene` and returns the next event, or undefined if the player leaves. */
  async #nextEvent(scene: Scene): Promise<DisplayEvent | undefined> {
    this.#show(scene);
    const event = (await this.display.next())!;
    this.#adjustSpeed(this.#controlFor(event));
    return isLeaveEvent(event) ? undefined : event;
  }

  #freeKeys(control: TakeOverControl): string[] {
    return CONTROL_KEYS[control].filter((key) => !Object.hasOwn(this.#gameKeys, key));
  }

  #controlFor({ name }: DisplayEvent): TakeOverControl | undefined {
    return CONTROLS.find((control) => this.#freeKeys(control).includes(name));
  }

  #show(scene: Scene): void {
    const keys = Object.fromEntries(
      CONTROLS.map((control) => [control, this.#freeKeys(control)[0]]),
    ) as TakeOverState["keys"];
    const takeOver = {
      step: this.session.steps,
      speed: this.#speed,
      stepping: this.#stepping,
      keys,
    };
    this.display.show({ ...scene, takeOver });
  }

  /**
   * Handles the control keys while the clock runs. A key that starts single-stepping is turned into
   * a `quit` event, which makes the ticker return.
   */
  #intercept(event: DisplayEvent | undefined): DisplayEvent | undefined {
    if (!event || this.session.outcome || this.session.ask.kind !== "tick") return event;
    const control = this.#controlFor(event);
    this.#adjustSpeed(control);
    if (control !== "step" && control !== "undo") return event;
    this.#stepping = this.#usedControls = true;
    return { name: "quit", at: event.at };
  }

  #adjustSpeed(control: TakeOverControl | undefined): void {
    if (control === "slower") this.#speed = Math.max(MIN_SPEED, this.#speed / 2);
    if (control === "faster") this.#speed = Math.min(1, this.#speed * 2);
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
    keepNotes(before, log);
  }
}
