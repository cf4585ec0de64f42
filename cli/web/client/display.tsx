import { type ComponentChildren, type JSX, render } from "preact";
import type { Ask } from "../../../games/core/ask.ts";
import type { Frame } from "../../../games/core/frame.ts";
import type { Target } from "../../../games/core/game.ts";
import type { Display, DisplayEvent, Question, Scene } from "../../../replays/play/display.ts";
import { EventQueue } from "../../../replays/play/events.ts";
import { keysOf, SceneControls } from "./controls.tsx";
import { isActivationKey, keyName } from "./keys.ts";
import { LateInputGuard } from "./late-input.ts";
import { QuestionControls } from "./question.tsx";
import { Screen } from "./screen.tsx";
import { type AimState, Targets } from "./targets.tsx";

/**
 * What the display shows: a scene from the core, a question, or a frame with custom content below.
 */
type DisplayContent =
  | Scene
  | { kind: "question"; frame: Frame; question: Question; targets: readonly Target[] }
  | { kind: "other"; frame: Frame; below: ComponentChildren; isEnd: boolean };

/**
 * Returns whether a tap or key meant for `last` is likely to arrive after `next` has replaced it.
 */
function risksLateInput(last: DisplayContent, next: DisplayContent): boolean {
  if (next.kind === "question") {
    return last.kind === "tick" || last.kind === "signal" ||
      (last.kind === "typing" && last.skippable === true);
  }
  const isEnd = (content: DisplayContent): boolean => content.kind === "other" && content.isEnd;
  // An `over` scene needs no guard, as the core keeps it up until late presses have passed.
  return isEnd(next) && !isEnd(last) && last.kind !== "over";
}

/** The browser's Display. It renders the screen and its controls, and handles keys and taps. */
export class PageDisplay implements Display {
  readonly fits = true;
  /** False while the page has no sound connection to the server that runs or stores its game. */
  isOnline = true;
  /** Returns the places in the frame that can be clicked to answer the next question. */
  targets: () => readonly Target[] = () => [];
  /** Renders the replay viewer's controls. `openViewer` sets this. */
  replayControls: (scene: Scene & { kind: "replay" }) => ComponentChildren = () => null;

  readonly #aim: AimState = { row: 0, column: 0, usesKeyboard: false };
  readonly #events = new EventQueue(new AbortController().signal);
  #content: DisplayContent | undefined;
  #notice: ComponentChildren;
  #heading: ComponentChildren;
  /** Set once the game cannot continue in this page. The last frame stays, without controls. */
  #halted = false;
  #realTime = false;
  #hasTargets = false;
  #resolveAnswer: ((typed: string) => void) | undefined;
  readonly #typedAhead: string[] = [];
  readonly #lateInput: LateInputGuard;

  constructor(readonly root: HTMLElement) {
    this.#lateInput = new LateInputGuard(root);
    addEventListener("keydown", (event) => this.#onKey(event));
    document.addEventListener("visibilitychange", () => {
      if (this.#content?.kind !== "replay") this.emit({ name: "away" });
    });
  }

  /** Whether the window is as narrow as a phone. phones.css uses the same breakpoint. */
  get narrow(): boolean {
    return matchMedia("(max-width: 40rem)").matches;
  }

  show(scene: Scene): void {
    this.#realTime ||= scene.kind === "ready" || scene.kind === "tick" ||
      (scene.kind === "replay" && scene.line === undefined && scene.position.state !== "end");
    this.#paint(scene);
  }

  /**
   * Shows a frame that takes no answer, with `below` under it: the game's last frame, or a frame
   * during another player's turn.
   */
  showFrame(frame: Frame, below: ComponentChildren, isEnd = true): void {
    this.#resolveAnswer = undefined;
    this.#paint({ kind: "other", frame, below, isEnd });
  }

  async ask(question: Question): Promise<string> {
    const targets = this.targets();
    this.#hasTargets ||= targets.length > 0;
    this.#paint({ kind: "question", frame: question.frame, question, targets });
    // After a refusal, drop the typed-ahead answers: they were meant for later questions, and the
    // player must see the error.
    if (question.error) this.#typedAhead.length = 0;
    return this.#typedAhead.shift() ??
      await new Promise((resolve) => this.#resolveAnswer = resolve);
  }

  async next(deadline?: number): Promise<DisplayEvent | undefined> {
    // A reaction test's signal is delayed while the page is hidden.
    if (document.hidden && this.#content?.kind === "steady") deadline = Infinity;
    const event = await this.#events.next(deadline);
    return this.#halted ? { name: "quit", at: performance.now() } : event;
  }

  wake(): void {
    this.emit({ name: "wake" });
  }

  emit(event: Omit<DisplayEvent, "at">): void {
    // The core reads events only during a scene. Any others are dropped, or it would get them late.
    if (this.#content?.kind !== "question" && this.#content?.kind !== "other") {
      this.#events.emit(event as DisplayEvent<{ text?: string }>);
    }
  }

  readonly press = (name: string): void =>
    this.emit(name === "away" ? { name } : { name, key: {} });

  /** Shows a notice above the screen. With no argument, removes the notice. */
  notify(notice?: ComponentChildren): void {
    this.#notice = notice;
    this.#paint(this.#content);
  }

  /** Shows content between the notice and the screen, such as whose turn it is. */
  showHeading(heading: ComponentChildren): void {
    this.#heading = heading;
    this.#paint(this.#content);
  }

  halt(notice: ComponentChildren): void {
    this.#halted = true;
    this.notify(notice);
    this.wake();
  }

  #answer = (text: string, typed = false): void => {
    const resolve = this.#resolveAnswer;
    this.#resolveAnswer = undefined;
    if (resolve) resolve(text);
    else if (typed && text) this.#typedAhead.push(text);
  };

  #onKey(event: KeyboardEvent): void {
    const content = this.#content;
    const name = keyName(event);
    if (!content || !name || this.#halted) return;
    if (content.kind !== "question" && content.kind !== "other") {
      return this.#handleSceneKey(event, name, content);
    }
    const question = content.kind === "question" ? content.question : undefined;
    if (this.#lateInput.shouldIgnore(event, name, question?.lateUntil)) event.preventDefault();
    else if (!question || !this.#answerWithKey(event, name, question.ask)) {
      this.#handlePageKey(event, name);
    }
  }

  /** Submits the answer that `ask` binds to the key, and returns whether there was one. */
  #answerWithKey(event: KeyboardEvent, name: string, ask: Ask): boolean {
    const keys = ask.kind === "choice" && ask.keys || {};
    const onLink = isActivationKey(name) && (event.target as Element).matches("a");
    if (!Object.hasOwn(keys, name) || onLink) return false;
    event.preventDefault();
    // Quick presses are queued for later questions, but a held key's repeats are not.
    this.#answer(keys[name], !event.repeat);
    return true;
  }

  /** Leaves a key to the page's fields and buttons. A letter or digit focuses the answer field. */
  #handlePageKey(event: KeyboardEvent, name: string): void {
    // A key that is still held down must not answer the next question.
    if (isActivationKey(name) && event.repeat) event.preventDefault();
    if (/^[a-z0-9]$/.test(name)) this.root.querySelector<HTMLElement>("#answer")?.focus();
  }

  /** Passes a key to the core as an event, unless the focused element needs it. */
  #handleSceneKey(event: KeyboardEvent, name: string, { kind }: Scene): void {
    // A focused link, button or timeline keeps the keys that operate it.
    const focused = event.target as Element;
    if (isActivationKey(name) && focused.matches("a, button:not(.pad)") && kind !== "tick") return;
    if (focused.matches("input") && /^(left|right|up|down|home|end|page)/.test(name)) return;
    // The viewer cannot be quit in a page, as there is nothing to return to.
    if (kind === "replay" && (name === "q" || name === "escape")) return;
    event.preventDefault();
    const mayRepeat = kind === "tick" || (kind === "replay" && !isActivationKey(name));
    if (event.repeat && !mayRepeat) return;
    if (name === "escape") this.press("away");
    else if (kind === "paused" && isActivationKey(name)) this.press("enter");
    else this.emit({ name, key: { text: event.key } });
  }

  /**
   * Returns the key that a tap on the screen stands for, or undefined if there is no obvious key.
   */
  #tapKey(content: DisplayContent): string | undefined {
    if (content.kind === "steady" || content.kind === "signal") return "space";
    if (content.kind === "paused" || (content.kind === "typing" && content.skippable)) {
      return "enter";
    }
    const keys = content.kind === "ready" || content.kind === "tick" ? keysOf(content.ask) : [];
    return keys.length === 1 ? keys[0].key : undefined;
  }

  #controls(content: DisplayContent): ComponentChildren {
    if (content.kind === "other") return content.below;
    if (content.kind === "replay") return this.replayControls(content);
    if (content.kind !== "question") return <SceneControls scene={content} press={this.press} />;
    const { question, targets } = content;
    return (
      <QuestionControls
        question={question}
        ask={question.ask}
        answer={this.#answer}
        hasTargets={targets.length > 0}
      />
    );
  }

  #paint(content: DisplayContent | undefined): void {
    if (this.#content && content && risksLateInput(this.#content, content)) {
      this.#lateInput.activate();
    }
    this.#content = content;
    render(
      <>
        <div class="notice" role="status">{this.#notice && <p>{this.#notice}</p>}</div>
        {this.#heading}
        {content && this.#screen(content)}
        {content && !this.#halted && <div class="controls">{this.#controls(content)}</div>}
      </>,
      this.root,
    );
  }

  #screen(content: DisplayContent): JSX.Element {
    const key = this.#tapKey(content);
    const targets = content.kind === "question" && !this.#halted ? content.targets : [];
    return (
      <section
        class={`screen ${key ? "tappable" : ""} ${this.#hasTargets ? "roomy" : ""}`}
        aria-label="The game's screen"
        onPointerDown={key ? () => this.press(key) : undefined}
      >
        <Screen frame={content.frame} wraps={this.narrow && !this.#realTime && !this.#hasTargets}>
          {targets.length > 0 && <Targets targets={targets} aim={this.#aim} pick={this.#answer} />}
        </Screen>
      </section>
    );
  }
}
