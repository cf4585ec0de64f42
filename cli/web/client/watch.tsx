/// <reference lib="dom" />
// The script of a play page under `serve --watch`. The server runs the game, and may replace its
// session at any time.

import { render } from "preact";
import { unlessAborted } from "../../../replays/play/abort.ts";
import type { Display } from "../../../replays/play/display.ts";
import { Person } from "../../../replays/play/person.ts";
import { Ticker } from "../../../replays/play/ticker.ts";
import type { WatchRequest, WatchState } from "../watch-protocol.ts";
import { PageDisplay } from "./display.tsx";
import { EndPanel } from "./end.tsx";
import { keepOpen } from "./socket.ts";
import { ProblemPanel, stepsForKey, WatchBar } from "./watch-bar.tsx";
import { keepWideFrames } from "./wide-frames.ts";
import { mayShowNarrow } from "./window-shape.ts";

class WatchPage {
  readonly #display = new PageDisplay(document.getElementById("stage")!);
  readonly #keepWide = keepWideFrames(this.#display);
  /**
   * Chooses the game. It is sent only until the server has answered, so a reload keeps the game.
   */
  #query = Object.fromEntries(new URLSearchParams(location.search));
  #socket: WebSocket | undefined;
  #state!: WatchState;
  #changed = Promise.withResolvers<void>();
  /** Aborted when the person is no longer to answer the question that they were shown. */
  #asking = new AbortController();
  /** Whether the next state is the reply to an answer from this tab. */
  #hasAnswered = false;

  async run(): Promise<void> {
    const display = this.#display;
    display.targets = () => this.#state.picture.targets;
    keepOpen<WatchState>(() => ({ ...this.#query, ...mayShowNarrow() && { narrow: "1" } }), {
      opened: () => display.notify(),
      message: (state, socket) => this.#receive(state, socket),
      dropped(why, code): void {
        display.isOnline = false;
        if (code) display.halt(why);
        else display.notify(why);
      },
    });
    addEventListener("keydown", (event) => {
      const count = stepsForKey(event);
      if (count === 0) return;
      event.preventDefault();
      this.#send({ kind: "move", count });
    });
    await this.#changed.promise;
    history.replaceState(null, "", location.pathname);
    this.#query = { again: "1" };
    while (true) {
      if (this.#state.picture.ask) await this.#answerQuestions();
      else {
        this.#showWait();
        await this.#changed.promise;
      }
    }
  }

  #send(request: WatchRequest): void {
    if (this.#socket?.readyState === WebSocket.OPEN) this.#socket.send(JSON.stringify(request));
  }

  #receive(state: WatchState, socket: WebSocket): void {
    const last = this.#state;
    const isSameSession = socket === this.#socket && state.session === last.session;
    const isSameStep = isSameSession && state.step === last.step;
    // Another tab's arrival or refused answer changes nothing here.
    if (isSameStep && last.picture.ask && state.picture.ask && !this.#hasAnswered) return;
    if (!isSameSession || !this.#hasAnswered) this.#asking.abort();
    this.#hasAnswered = false;
    this.#socket = socket;
    this.#state = state;
    this.#keepWide(state.picture);
    this.#display.isOnline = true;
    const move = (count: number): void => this.#send({ kind: "move", count });
    render(<WatchBar state={state} move={move} />, document.getElementById("watch")!);
    this.#changed.resolve();
    this.#changed = Promise.withResolvers();
  }

  /** Returns once there is no question, or the game has moved on by anything but these answers. */
  async #answerQuestions(): Promise<void> {
    const { signal } = this.#asking = new AbortController();
    const display = untilAborted(this.#display, signal);
    const ticker = new Ticker(display, () => this.#state.picture.frame, false);
    const person = new Person(ticker);
    const first = this.#state.picture.ask!;
    if (first.kind === "tick" && !await ticker.waitForKey(first)) return;
    while (!signal.aborted) {
      const { session, step, picture: { ask } } = this.#state;
      if (!ask) return;
      if (ask.kind !== "tick") ticker.restart();
      const reply = await person.reply(ask);
      if (signal.aborted) return;
      if (reply) {
        this.#hasAnswered = true;
        this.#send({ kind: "answer", session, step, typed: reply.typed, ms: reply.ms ?? null });
      }
      await this.#changed.promise;
      const { refused } = this.#state;
      if (refused !== undefined) person.refused({ refused });
    }
  }

  #showWait(): void {
    const { picture: { frame }, problem, end, isPaused } = this.#state;
    const go = (): void => this.#send({ kind: "go" });
    const below = problem
      ? <ProblemPanel {...problem} />
      : end
      ? <EndPanel end={end} note="Waiting for a save. You can also step back.">{null}</EndPanel>
      : isPaused
      ? (
        <p class="hint">
          Paused. <button type="button" class="button primary" onClick={go}>Go on</button>
        </p>
      )
      : <p class="hint">Thinking…</p>;
    this.#display.showFrame(frame, below, false);
  }
}

/** Returns a view of `display` that acts as if the person had left once `signal` is aborted. */
function untilAborted(display: PageDisplay, signal: AbortSignal): Display {
  signal.addEventListener("abort", () => display.wake());
  return {
    show: (scene) => signal.aborted || display.show(scene),
    ask: (question) => unlessAborted(display.ask(question), signal),
    async next(deadline) {
      const event = signal.aborted ? undefined : await display.next(deadline);
      return signal.aborted ? { name: "quit", at: performance.now() } : event;
    },
    wake: () => display.wake(),
    get canRun(): boolean {
      return display.canRun;
    },
  };
}

export function playWatched(): Promise<void> {
  return new WatchPage().run();
}
