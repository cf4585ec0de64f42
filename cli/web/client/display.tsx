import { type ComponentChildren, type JSX, render } from "preact";
import type { Ask } from "../../../games/core/ask.ts";
import type { Frame } from "../../../games/core/frame.ts";
import type { Target } from "../../../games/core/game.ts";
import type { Display, DisplayEvent, Question, Scene } from "../../../replays/play/display.ts";
import { EventQueue } from "../../../replays/play/events.ts";
import { keysOf, SceneControls } from "./controls.tsx";
import { keyName, presses } from "./keys.ts";
import { QuestionControls } from "./question.tsx";
import { Screen } from "./screen.tsx";
import { LateInputGuard } from "./late-input.ts";
import { type AimState, Targets } from "./targets.tsx";

/** What is on show: one of the core's scenes, a question, or a frame over anything else. */
type Showing =
  | Scene
  | { kind: "question"; frame: Frame; question: Question; targets: readonly Target[] }
  | { kind: "other"; frame: Frame; below: ComponentChildren; isEnd: boolean };

/** Whether a tap or key that is meant for `last` may well arrive once `next` has replaced it. */
function risksLateInput(last: Showing, next: Showing): boolean {
  if (next.kind === "question") {
    return last.kind === "tick" || last.kind === "signal" ||
      (last.kind === "typing" && last.skips === true);
  }
  const isEnd = (showing: Showing): boolean => showing.kind === "other" && showing.isEnd;
  // The core holds an `over` scene until the late presses have passed.
  return isEnd(next) && !isEnd(last) && last.kind !== "over";
}

/** The browser's Display: a screen with its controls under it, and the page's keys and taps. */
export class PageDisplay implements Display {
  readonly fits = true;
  /** The places that can be clicked to answer the next question. */
  targets: () => readonly Target[] = () => [];
  /** Lays out a replay's controls. */
  replayControls: (scene: Scene & { kind: "replay" }) => ComponentChildren = () => null;

  readonly #aim: AimState = { row: 0, column: 0, keyed: false };
  readonly #events = new EventQueue(new AbortController().signal);
  #showing: Showing | undefined;
  #notice: ComponentChildren;
  #heading: ComponentChildren;
  /** Set once the game cannot go on here. The last frame stays, with no controls. */
  #halted = false;
  #realTime = false;
  #hasTargets = false;
  #resolve: ((typed: string) => void) | undefined;
  readonly #typedAhead: string[] = [];
  readonly #lateInput: LateInputGuard;

  constructor(readonly root: HTMLElement) {
    this.#lateInput = new LateInputGuard(root);
    addEventListener("keydown", (event) => this.#onKey(event));
    document.addEventListener("visibilitychange", () => {
      if (this.#showing?.kind !== "replay") this.emit({ name: "away" });
    });
  }

  /** Whether the window is a phone's. The stylesheet has the same width. */
  get narrow(): boolean {
    return matchMedia("(max-width: 40rem)").matches;
  }

  show(scene: Scene): void {
    this.#realTime ||= scene.kind === "ready" || scene.kind === "tick" ||
      (scene.kind === "replay" && scene.line === undefined && scene.position.state !== "end");
    this.#paint(scene);
  }

  /** Shows a frame that waits for nothing: the game's last, or one in another player's turn. */
  showOver(frame: Frame, below: ComponentChildren, isEnd = true): void {
    this.#resolve = undefined;
    this.#paint({ kind: "other", frame, below, isEnd });
  }

  async ask(question: Question): Promise<string> {
    const targets = this.targets();
    this.#hasTargets ||= targets.length > 0;
    this.#paint({ kind: "question", frame: question.frame, question, targets });
    // A refusal must be seen, and what followed the refused answer was meant for a later question.
    if (question.error) this.#typedAhead.length = 0;
    return this.#typedAhead.shift() ?? await new Promise((resolve) => this.#resolve = resolve);
  }

  async next(deadline?: number): Promise<DisplayEvent | undefined> {
    // No signal is given to a hidden page.
    if (document.hidden && this.#showing?.kind === "steady") deadline = Infinity;
    const event = await this.#events.next(deadline);
    return this.#halted ? { name: "quit", at: performance.now() } : event;
  }

  wake(): void {
    this.emit({ name: "wake" });
  }

  emit(event: Omit<DisplayEvent, "at">): void {
    // The core reads no events at a question, and must not find them there afterwards.
    if (this.#showing?.kind !== "question" && this.#showing?.kind !== "other") {
      this.#events.emit(event as DisplayEvent<{ text?: string }>);
    }
  }

  readonly press = (name: string): void =>
    this.emit(name === "away" ? { name } : { name, key: {} });

  /** Says something over the screen, or with nothing takes that away. */
  notify(notice?: ComponentChildren): void {
    this.#notice = notice;
    this.#paint(this.#showing);
  }

  /** Puts something between that and the screen, such as whose turn it is. */
  showHeading(heading: ComponentChildren): void {
    this.#heading = heading;
    this.#paint(this.#showing);
  }

  halt(notice: ComponentChildren): void {
    this.#halted = true;
    this.notify(notice);
    this.wake();
  }

  #answer = (text: string, typed = false): void => {
    const resolve = this.#resolve;
    this.#resolve = undefined;
    if (resolve) resolve(text);
    else if (typed && text) this.#typedAhead.push(text);
  };

  #onKey(event: KeyboardEvent): void {
    const showing = this.#showing, name = keyName(event);
    if (!showing || !name || this.#halted) return;
    if (showing.kind !== "question" && showing.kind !== "other") {
      return this.#keyInScene(event, name, showing);
    }
    const question = showing.kind === "question" ? showing.question : undefined;
    if (this.#lateInput.catches(event, name, question?.lateUntil)) event.preventDefault();
    else if (!question || !this.#keyAsAnswer(event, name, question.ask)) {
      this.#keyAtRest(event, name);
    }
  }

  /** Gives the answer that `ask` has for a key, if it has one. */
  #keyAsAnswer(event: KeyboardEvent, name: string, ask: Ask): boolean {
    const keys = ask.kind === "choice" && ask.keys || {};
    const onLink = presses(name) && (event.target as Element).matches("a");
    if (!Object.hasOwn(keys, name) || onLink) return false;
    event.preventDefault();
    // A quick player's keys wait their turn, but a held key must not run on ahead of the screen.
    this.#answer(keys[name], !event.repeat);
    return true;
  }

  /** The page's own fields and buttons take the key. */
  #keyAtRest(event: KeyboardEvent, name: string): void {
    // A key that is still down must not answer what comes next.
    if (presses(name) && event.repeat) event.preventDefault();
    if (/^[a-z0-9]$/.test(name)) this.root.querySelector<HTMLElement>("#answer")?.focus();
  }

  /** The core takes the key, unless it belongs to the page. */
  #keyInScene(event: KeyboardEvent, name: string, { kind }: Scene): void {
    // A link, a button or the timeline that has been tabbed to keeps its own keys.
    const focused = event.target as Element;
    if (presses(name) && focused.matches("a, button:not(.pad)") && kind !== "tick") return;
    if (focused.matches("input") && /^(left|right|up|down|home|end|page)/.test(name)) return;
    // A page's player has nothing to quit to.
    if (kind === "replay" && (name === "q" || name === "escape")) return;
    event.preventDefault();
    const mayRepeat = kind === "tick" || (kind === "replay" && !presses(name));
    if (event.repeat && !mayRepeat) return;
    if (name === "escape") this.press("away");
    else if (kind === "paused" && presses(name)) this.press("enter");
    else this.emit({ name, key: { text: event.key } });
  }

  /** The key that a tap on the screen itself stands for, where there is no doubt. */
  #tapKey(showing: Showing): string | undefined {
    if (showing.kind === "steady" || showing.kind === "signal") return "space";
    if (showing.kind === "paused" || (showing.kind === "typing" && showing.skips)) return "enter";
    const keys = showing.kind === "ready" || showing.kind === "tick" ? keysOf(showing.ask) : [];
    return keys.length === 1 ? keys[0].key : undefined;
  }

  #controls(showing: Showing): ComponentChildren {
    if (showing.kind === "other") return showing.below;
    if (showing.kind === "replay") return this.replayControls(showing);
    if (showing.kind !== "question") return <SceneControls scene={showing} press={this.press} />;
    const { question, targets } = showing;
    return (
      <QuestionControls
        question={question}
        ask={question.ask}
        answer={this.#answer}
        hasTargets={targets.length > 0}
      />
    );
  }

  #paint(showing: Showing | undefined): void {
    if (this.#showing && showing && risksLateInput(this.#showing, showing)) {
      this.#lateInput.settle();
    }
    this.#showing = showing;
    render(
      <>
        <div class="notice" role="status">{this.#notice && <p>{this.#notice}</p>}</div>
        {this.#heading}
        {showing && this.#screen(showing)}
        {showing && !this.#halted && <div class="controls">{this.#controls(showing)}</div>}
      </>,
      this.root,
    );
  }

  #screen(showing: Showing): JSX.Element {
    const key = this.#tapKey(showing);
    const targets = showing.kind === "question" && !this.#halted ? showing.targets : [];
    return (
      <section
        class={`screen ${key ? "tappable" : ""} ${this.#hasTargets ? "roomy" : ""}`}
        aria-label="The game's screen"
        onPointerDown={key ? () => this.press(key) : undefined}
      >
        <Screen frame={showing.frame} wraps={this.narrow && !this.#realTime && !this.#hasTargets}>
          {targets.length > 0 && <Targets targets={targets} aim={this.#aim} pick={this.#answer} />}
        </Screen>
      </section>
    );
  }
}
