// Taking over a real-time game: in slow motion, or a tick at a time with undo.

import type { Refusal } from "../../games/core/ask.ts";
import type { Frame } from "../../games/core/frame.ts";
import { Cursor } from "../session/cursor.ts";
import type { SessionEngine } from "../session/engine.ts";
import { type Display, type DisplayEvent, leaves, type Scene } from "./display.ts";
import type { Driver, Reply } from "./driver.ts";
import { Person } from "./person.ts";
import { Ticker } from "./ticker.ts";

const SLOWEST = 1 / 16;

/** A person who plays a branch, with the tools. Their keys are none that a tick can name. */
export class TakeOver implements Driver {
  readonly person: Person;
  #speed = 1;
  #stepping = false;
  #used = false;

  constructor(
    readonly display: Display,
    readonly session: SessionEngine,
    readonly frame: () => Frame,
  ) {
    // The ticker gets a display on which the tools' keys work.
    this.person = new Person(
      new Ticker(
        {
          show: (scene) => this.#show(scene),
          next: async (deadline) => this.#intercept(await display.next(deadline)),
          ask: (question) => display.ask(question),
          wake: () => display.wake(),
          putBack: (event) => display.putBack?.(event),
          unfoldsFrom: () => display.unfoldsFrom?.(),
          get fits(): boolean {
            return display.fits;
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

  /** After an undo, the reply is to the ask that the session has gone back to. */
  async reply(): Promise<Reply | undefined> {
    while (true) {
      const { ask } = this.session;
      if (ask.kind !== "tick") return this.person.reply(ask);
      if (!this.#stepping) {
        const reply = await this.person.reply({ ...ask, micros: ask.micros / this.#speed });
        if (reply || !this.#stepping) return reply;
      }
      const key = await this.#keyAt({ kind: "tick", frame: this.frame(), ask, watching: false });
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

  /** Lets a player who has used the tools take the ending back. Returns whether they have. */
  async undoesEnding(): Promise<boolean> {
    this.#stepping = this.#used;
    while (this.#stepping) {
      const key = await this.#keyAt({ kind: "over", frame: this.frame() });
      if (key === undefined || key === "/") break;
      if (key !== ",") continue;
      this.#undo();
      return true;
    }
    return false;
  }

  /** Nothing if the player leaves. */
  async #keyAt(scene: Scene): Promise<string | undefined> {
    this.#show(scene);
    const event = (await this.display.next())!;
    this.#pace(event.name);
    return leaves(event) ? undefined : event.name;
  }

  #show(scene: Scene): void {
    const tools = { step: this.session.steps, speed: this.#speed, stepping: this.#stepping };
    this.display.show({ ...scene, tools });
  }

  /** A key that stops the clock ends the ticker's wait, as leaving would. */
  #intercept(event: DisplayEvent | undefined): DisplayEvent | undefined {
    if (!event || this.session.outcome || this.session.ask.kind !== "tick") return event;
    this.#pace(event.name);
    if (event.name !== "." && event.name !== ",") return event;
    this.#stepping = this.#used = true;
    return { name: "quit", at: event.at };
  }

  #pace(key: string): void {
    if (key === "-") this.#speed = Math.max(SLOWEST, this.#speed / 2);
    if (key === "+" || key === "=") this.#speed = Math.min(1, this.#speed * 2);
    this.#used ||= this.#speed < 1;
  }

  /** What is stored under an id never changes, so the shorter branch has a new one. */
  #undo(): void {
    const { session, session: { game, log } } = this, before = { ...log }, step = log.steps - 1;
    if (step < 0) return;
    log.id = crypto.randomUUID();
    log.parentStep = Math.min(log.parentStep!, step);
    session.restart();
    new Cursor(game, before, session).seek(step);
  }
}
