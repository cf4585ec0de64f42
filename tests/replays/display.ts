import type { Display, DisplayEvent, Question, Scene } from "../../replays/play/display.ts";

/** What a display gives, in order: a key, milliseconds that pass, or `null` for the deadline. */
export type Happening = string | number | null;

/** It stands in for the clock too, so no test waits. */
export class FakeDisplay implements Display, Disposable {
  canRun = true;
  scenes: Scene[] = [];
  questions: Question[] = [];
  keptEvents: DisplayEvent[] = [];
  now = 0;
  /** What is typed at each question. The person leaves when there are no more. */
  answers: string[] = [];

  constructor(readonly happenings: Happening[]) {
    performance.now = () => this.now;
  }

  show(scene: Scene) {
    this.scenes.push(scene);
  }

  ask(question: Question) {
    this.questions.push(question);
    return Promise.resolve(this.answers.shift());
  }

  next(deadline = Infinity) {
    while (typeof this.happenings[0] === "number") {
      const passed = Math.max(0, Math.min(this.happenings[0], deadline - this.now));
      this.now += passed;
      if ((this.happenings[0] -= passed) > 0) return Promise.resolve(undefined);
      this.happenings.shift();
    }
    const name = this.happenings.length ? this.happenings.shift() as string | null : "quit";
    if (name === null) this.now = deadline;
    const key = name === "away" || name === "quit" ? undefined : {};
    return Promise.resolve(name === null ? undefined : { name, at: this.now, key });
  }

  putBack(event: DisplayEvent) {
    this.keptEvents.push(event);
  }

  wake() {}

  [Symbol.dispose]() {
    Reflect.deleteProperty(performance, "now");
  }
}
