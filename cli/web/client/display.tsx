import { type ComponentChildren, type JSX, render } from "preact";
import type { Frame } from "../../../games/core/frame.ts";
import type { Target } from "../../../games/core/game.ts";
import { AnswerGate } from "../../../replays/play/answer-gate.ts";
import type { Bindings } from "../../../replays/play/bindings.ts";
import type { Display, DisplayEvent, Question, Scene } from "../../../replays/play/display.ts";
import { EventQueue } from "../../../replays/play/events.ts";
import { AnswerEntry } from "./answer-entry.ts";
import { SceneControls } from "./controls.tsx";
import { type DisplayContent, gameKeys, GameScreen } from "./game-screen.tsx";
import { boundKeyOf, characterOf, isActivationKey, isCtrlC, keyName } from "./keys.ts";
import { Picture } from "./picture.tsx";
import { handleQuestionKey } from "./question-keys.ts";
import { QuestionControls } from "./question.tsx";
import { Screen } from "./screen.tsx";
import { TAP_REACH, TapGuard } from "./tap-guard.ts";
import { type AimState, Targets } from "./targets.tsx";
import { onShapeChange, windowShape } from "./window-shape.ts";

/** How long taps, Space and Enter are ignored after controls have changed without warning. */
const LATE_INPUT_MS = 500;
/** In a smaller window, a wide frame beside the controls would have text under 10 pixels. */
const MIN_WIDE_PX = 730;

function isEnd(content: DisplayContent | undefined): boolean {
  return content?.kind === "other" && content.isEnd;
}

/**
 * Returns whether a tap or key meant for `last` is likely to arrive after `next` has replaced it.
 */
function risksLateInput(last: DisplayContent, next: DisplayContent): boolean {
  if (next.kind === "question") {
    return last.kind === "tick" || last.kind === "signal" ||
      (last.kind === "typing" && last.skippable === true);
  }
  // An `over` scene needs no guard, as the core keeps it up until late presses have passed.
  return isEnd(next) && !isEnd(last) && last.kind !== "over";
}

/** The browser's Display. It renders the screen and its controls, and handles keys and taps. */
export class PageDisplay implements Display {
  /** Returns the places in the frame that can be clicked to answer the next question. */
  targets: () => readonly Target[] = () => [];
  /** Returns a frame as it should be shown now, which differs once the phone has been turned. */
  refit: (frame: Frame) => Frame = (frame) => frame;
  /** Renders the replay viewer's controls. `openViewer` sets this. */
  replayControls: (scene: Scene & { kind: "replay" }) => ComponentChildren = () => null;

  readonly #aim: AimState = { row: 0, column: 0, usesKeyboard: false };
  readonly #events = new EventQueue(new AbortController().signal);
  #content: DisplayContent | undefined;
  #notice: ComponentChildren;
  #heading: ComponentChildren;
  /** Set once the game cannot continue in this page. The last frame stays, without controls. */
  #halted = false;
  /** Set once the core may show no more scenes, as its game has been decided elsewhere. */
  #areScenesClosed = false;
  #realTime = false;
  /** The targets of the last question that had any. They tell where the game's board is. */
  #board: readonly Target[] = [];
  /** Set once the signal of a timed shot has been answered, until something replaces it. */
  #hasShot = false;
  readonly #menus = new Map<string, readonly string[]>();
  readonly #gate = new AnswerGate(TAP_REACH);
  readonly #entry = new AnswerEntry(this.#gate, () => this.#paint(this.#content));
  readonly #taps: TapGuard;

  constructor(readonly root: HTMLElement) {
    this.#taps = new TapGuard(root, this.#gate, () => this.#entry.keepsShortcuts);
    addEventListener("keydown", (event) => this.#onKey(event));
    document.addEventListener("visibilitychange", () => {
      if (this.#content?.kind !== "replay") this.emit({ name: "away" });
    });
    onShapeChange(() => {
      const kind = this.#content?.kind;
      // Nobody can steer while turning a phone, so a real-time game pauses.
      if (kind === "tick" || kind === "countdown") this.emit({ name: "away" });
      if (kind === "replay") this.emit({ name: "resize" });
      else this.#paint(this.#content);
    });
  }

  /**
   * Whether to show narrow frames. On its side, a phone shows one with the text beside its board,
   * or if the text of a wide one would be too small to read.
   */
  get narrow(): boolean {
    const shape = windowShape();
    if (shape !== "sideways") return shape === "upright";
    if (this.#content?.kind === "replay") return false;
    return this.#board.length > 0 || (!this.#realTime && innerWidth < MIN_WIDE_PX);
  }

  /** False while the page has no sound connection to the server that runs or stores its game. */
  get isOnline(): boolean {
    return this.#entry.isOnline;
  }

  set isOnline(isOnline: boolean) {
    if (isOnline === this.isOnline) return;
    this.#entry.isOnline = isOnline;
    this.#paint(this.#content);
  }

  get canRun(): boolean {
    return this.isOnline;
  }

  show(scene: Scene): void {
    if (this.#areScenesClosed) return;
    this.#entry.close();
    this.#hasShot = false;
    this.#realTime ||= scene.kind === "ready" || scene.kind === "tick" ||
      (scene.kind === "replay" && scene.line === undefined && scene.position.state !== "end");
    this.#paint(scene);
  }

  /**
   * Shows a frame that takes no answer, with `below` under it: the game's last frame, or a frame
   * during another player's turn.
   */
  showFrame(frame: Frame, below: ComponentChildren, ends = true): void {
    const content = { kind: "other", frame, below, isEnd: ends } as const;
    if (!ends || !isEnd(this.#content)) {
      this.#entry.close();
      const until = this.#guardAgainstLateInput(content);
      if (ends) this.#gate.open({ lateKeysUntil: until, lateTapsUntil: until }, performance.now());
    }
    this.#paint(content);
  }

  ask(question: Question): Promise<string> {
    const targets = this.targets();
    const content = { kind: "question", frame: question.frame, question, targets } as const;
    if (targets.length > 0) this.#board = targets;
    const answer = this.#entry.open(question, this.#guardAgainstLateInput(content));
    this.#paint(content);
    return answer;
  }

  async next(deadline?: number): Promise<DisplayEvent | undefined> {
    // A reaction test's signal is delayed while the page is hidden.
    if (document.hidden && this.#content?.kind === "steady") deadline = Infinity;
    const event = await this.#events.next(deadline);
    if (this.#content?.kind === "signal" && (!event || isActivationKey(event.name))) {
      this.#hasShot = true;
      this.#paint(this.#content);
    }
    return this.#halted || this.#areScenesClosed ? { name: "quit", at: performance.now() } : event;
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

  /** Shows a notice, which moves nothing else. With no argument, removes the notice. */
  notify(notice?: ComponentChildren): void {
    this.#notice = notice;
    this.#paint(this.#content);
  }

  /** Shows content above the screen, such as whose turn it is. */
  showHeading(heading: ComponentChildren): void {
    this.#heading = heading;
    this.#paint(this.#content);
  }

  /** Ends any scene that is running, such as a timed shot, and keeps what is shown now. */
  closeScenes(): void {
    this.#areScenesClosed = true;
    this.#events.emit({ name: "wake" });
  }

  halt(notice: ComponentChildren): void {
    this.#halted = true;
    this.#entry.close();
    this.notify(notice);
    this.wake();
  }

  /** Returns the time until which taps, Space and Enter are ignored once `next` is shown. */
  #guardAgainstLateInput(next: DisplayContent): number {
    if (!this.#content || !risksLateInput(this.#content, next)) return 0;
    const until = performance.now() + LATE_INPUT_MS;
    this.#taps.suspendFor(LATE_INPUT_MS);
    return until;
  }

  #onKey(event: KeyboardEvent): void {
    const content = this.#content;
    if (!content || this.#halted) return;
    if (content.kind === "question" || content.kind === "other") {
      const ask = content.kind === "question" ? content.question.ask : undefined;
      return handleQuestionKey(event, this.root, this.#entry, ask);
    }
    const name = keyName(event);
    // A phrase that is begun during a scene must not be finished at the next question.
    if (name === "enter") this.#gate.endPhrase();
    else if (characterOf(event)?.trim()) this.#gate.admitsCharacter(performance.now(), true);
    const keys = gameKeys(content);
    const bound = boundKeyOf(event, keys);
    if (content.kind === "tick" && isCtrlC(event)) this.press("away");
    else if (bound && !isActivationKey(bound)) this.#handleGameKey(event, bound, keys);
    else if (name && !event.getModifierState("AltGraph")) {
      this.#handleSceneKey(event, name, content);
    }
  }

  /** Passes on a key that a real-time game has bound. */
  #handleGameKey(event: KeyboardEvent, key: string, keys: Bindings): void {
    event.preventDefault();
    // Playing on gives Tab back to the game, after Shift-Tab has taken the focus away.
    if (keys.tab) (event.target as HTMLElement).blur();
    if (!event.repeat || this.#content?.kind === "tick") this.press(key);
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

  #controls(content: DisplayContent): ComponentChildren {
    if (content.kind === "other") return content.below;
    if (content.kind === "replay") return this.replayControls(content);
    if (content.kind === "question") {
      const { question, targets } = content;
      return (
        <QuestionControls
          question={question}
          targets={targets}
          entry={this.#entry}
          menus={this.#menus}
        />
      );
    }
    return (
      <SceneControls
        scene={content}
        press={this.press}
        isOnline={this.isOnline}
        hasShot={this.#hasShot}
      />
    );
  }

  #paint(content: DisplayContent | undefined): void {
    this.#content = content;
    this.root.classList.toggle("playing", !!content && content.kind !== "replay");
    this.root.classList.toggle("real-time", this.#realTime);
    render(
      <>
        {this.#heading}
        {content && this.#screen(content)}
        <div class={this.#halted ? "notice" : "notice floating"} role="status">
          {this.#notice && <p>{this.#notice}</p>}
        </div>
        {content && !this.#halted && <div class="controls">{this.#controls(content)}</div>}
      </>,
      this.root,
    );
    this.#taps.update();
  }

  #screen(content: DisplayContent): JSX.Element {
    const { narrow } = this;
    const wraps = narrow && !this.#realTime && this.#board.length === 0;
    const targets = content.kind === "question" && !this.#halted ? content.targets : [];
    const press = (key: string): unknown =>
      content.kind === "question" ? this.#entry.pressShortcut(key, false) : this.press(key);
    // A picture keeps the size of its largest frame, so the other layout needs a new one.
    const key = String(narrow);
    return (
      <GameScreen content={content} isOnline={this.isOnline} press={press}>
        {content.kind === "replay"
          ? <Screen key={key} frame={content.frame} wraps={wraps} />
          : (
            <Picture
              key={key}
              frame={this.refit(content.frame)}
              wraps={wraps}
              board={narrow ? this.#board : []}
            >
              {targets.length > 0 && (
                <Targets targets={targets} aim={this.#aim} entry={this.#entry} />
              )}
            </Picture>
          )}
      </GameScreen>
    );
  }
}
