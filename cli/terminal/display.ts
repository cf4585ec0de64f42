import type { Ask } from "../../games/core/ask.ts";
import { type Frame, ink, wrap } from "../../games/core/frame.ts";
import { keepLayout } from "../../games/core/layout.ts";
import { hasOnlyShortcuts } from "../../replays/play/answer-gate.ts";
import { FEW_KEYS, keyLabel } from "../../replays/play/bindings.ts";
import type {
  Display,
  DisplayEvent,
  Question,
  Scene,
  TakeOverState,
} from "../../replays/play/display.ts";
import { SIGNAL } from "../../replays/play/keyframes.ts";
import { widthOf } from "../../replays/screen/cells.ts";
import { SessionEngine } from "../../replays/session/engine.ts";
import { Aim } from "./aim.ts";
import type { Key } from "./keys.ts";
import { LEGEND_KEY, legendOf } from "./legend.ts";
import { askLine, type Page, showPage } from "./prompt.ts";
import { renderReplay } from "./replay.ts";
import { requireRedrawing, type Screen } from "./screen.ts";

const QUIT_HINT = "Ctrl-C: quit";

interface Size {
  columns: number;
  rows: number;
}

/** The `Display` for a terminal. Renders each scene as a frame with a prompt or key hints below. */
export class TerminalDisplay implements Display {
  /** The size of a real-time game's frame, not counting the line of hints. */
  readonly #minSize: Size;
  /**
   * An `Aim` for each seat. A shared cursor would reveal where a player has placed hidden pieces.
   */
  readonly #aims: Aim[] = [];

  /** `live` is the session to be played. It is absent for a replay. */
  constructor(readonly screen: Screen, readonly live?: SessionEngine) {
    this.#minSize = live ? minSizeOf(live) : { columns: 0, rows: 0 };
  }

  get canRun(): boolean {
    return this.screen.columns >= this.#minSize.columns && this.screen.rows > this.#minSize.rows;
  }

  show(scene: Scene): void {
    const { screen } = this;
    const { frame, takeOver } = scene;
    const trigger = screen.dumb ? "Enter" : "Space or Enter";
    const page = (line: string, remark: string): void =>
      void showPage(screen, { frame, remark }, line);
    if (scene.kind === "typing" && scene.skippable) {
      return page(scene.line, `Any key: go on   ${QUIT_HINT}`);
    }
    if (!["steady", "signal", "over"].includes(scene.kind)) requireRedrawing();
    switch (scene.kind) {
      case "ready":
        return this.#showRunning(
          frame,
          `${ink(["bold", "yellow"], "Ready?")}   ${scene.ask.prompt}`,
        );
      case "countdown": {
        const count = ink(["bold", "yellow"], `Your turn in ${scene.count}...`);
        return this.#showRunning(frame, `${count}   ${scene.ask.prompt}`, takeOverHints(takeOver));
      }
      case "tick": {
        const { prompt, idle } = scene.ask;
        if (takeOver?.stepping) {
          const { step, undo, run } = keyLabels(takeOver);
          const controls = `${step} ${idle}  ${undo} undo  ${run} run at ${speedOf(takeOver)}`;
          return this.#showRunning(
            frame,
            `${stepLabel(takeOver)} ${controls}  ${prompt}`,
            `  ${QUIT_HINT}`,
          );
        }
        return this.#showRunning(
          frame,
          ink("dim", scene.watching ? "Watching" : prompt),
          ink("dim", `${takeOverHints(takeOver)}   Ctrl-C: pause`),
        );
      }
      case "paused": {
        const label = ink(["bold", "inverse"], " PAUSED ");
        return this.#showRunning(frame, `${label}  Enter: continue   ${QUIT_HINT}`);
      }
      case "steady":
        return page(scene.ask.prompt, `Wait for the signal, then press ${trigger}.`);
      case "signal":
        return page(SIGNAL, `Press ${trigger}.`);
      case "thinking":
        return page(scene.line, `Thinking...   ${QUIT_HINT}`);
      case "typing":
        return page(scene.line, `Watching   ${QUIT_HINT}`);
      case "over": {
        if (!takeOver) return screen.show(frame);
        const { undo, run } = keyLabels(takeOver);
        return this.#showRunning(
          frame,
          `${stepLabel(takeOver)} The game has ended.  ${undo} undo  ${run} finish`,
        );
      }
      case "replay":
        return screen.show(keepLayout(frame, renderReplay(screen, scene)));
    }
  }

  ask({ ask, remark, ...question }: Question): Promise<string | undefined> {
    const { screen } = this;
    // A dumb terminal sends nothing until Enter, so shortcut keys and aiming cannot work there.
    const keys = screen.dumb ? {} : { ...keysOf(ask, screen), aim: this.#aimFor(ask) };
    remark ??= "legend" in keys ? `${LEGEND_KEY}: list the keys   ${QUIT_HINT}` : QUIT_HINT;
    return askLine(screen, { ...question, ...keys, prompt: ask.prompt, remark });
  }

  unfoldsFrom(): number | undefined {
    const { live } = this;
    if (!live || this.screen.dumb) return;
    return live.game.unfoldsFrom?.(live.view(live.outcome ? undefined : live.ask.seat));
  }

  putBack(event: DisplayEvent<Key>): void {
    this.screen.events.putBack(event);
  }

  next(deadline?: number): Promise<DisplayEvent | undefined> {
    return this.screen.events.next(deadline);
  }

  wake(): void {
    this.screen.events.emit({ name: "wake" });
  }

  #aimFor({ seat }: Ask): Aim | undefined {
    const { live } = this;
    // The "pass the keyboard" prompt has no seat, and so gets no targets.
    const targets = live && seat === live.ask.seat && live.game.targets?.(live.view(seat));
    if (targets && targets.length) return (this.#aims[seat ?? 0] ??= new Aim()).setTargets(targets);
  }

  #showRunning(frame: Frame, text: string, hints = ""): void {
    const { screen } = this;
    const minSize = this.#minSize;
    if (this.canRun) {
      const room = { columns: screen.columns, rows: screen.rows - frame.length };
      return screen.show(keepLayout(frame, [...frame, ...footerOf(text, hints, room)]));
    }
    const message = `Paused: the window is too small. It is ${screen.columns}x${screen.rows} and ` +
      `the game needs ${minSize.columns}x${minSize.rows + 1}. Enlarge it, or Ctrl-C to quit.`;
    screen.show(wrap(message, screen.columns));
  }
}

/** Returns an ask's shortcut keys. If every choice has a key, typing is turned off. */
function keysOf(ask: Ask, screen: Screen): Pick<Page, "keys" | "keysOnly" | "legend"> {
  if (ask.kind !== "choice" || !ask.keys) return {};
  const { keys } = ask;
  const keysOnly = hasOnlyShortcuts(ask);
  const hasLegend = keysOnly && Object.keys(keys).length > FEW_KEYS && !(LEGEND_KEY in keys);
  return { keys, keysOnly, ...hasLegend && { legend: () => legendOf(ask, screen.columns) } };
}

/**
 * Lays out the lines under a real-time game. If they do not all fit, `text` is cut short, so that
 * the `hints` on how to pause or leave stay in the window.
 */
function footerOf(text: string, hints: string, { columns, rows }: Size): string[] {
  if (widthOf(text + hints) <= columns) return [text + hints];
  const lines = wrap(text, columns).slice(0, Math.max(1, rows));
  if (!hints) return lines;
  const room = columns - widthOf(hints);
  if (widthOf(lines.at(-1)!) > room && lines.length < rows) lines.push("");
  const start = room > 0 ? wrap(lines.at(-1)!, room)[0] : "";
  return lines.with(-1, start ? start + hints : hints.replace(/ +/, ""));
}

function keyLabels({ keys }: TakeOverState): TakeOverState["keys"] {
  const labels = Object.entries(keys).map(([control, key]) => [control, keyLabel(key)]);
  return Object.fromEntries(labels);
}

function speedOf({ speed }: TakeOverState): string {
  return speed < 1 ? `1/${1 / speed}x` : "1x";
}

function stepLabel({ step }: TakeOverState): string {
  return ink(["bold", "inverse"], ` Step ${step} `);
}

function takeOverHints(takeOver: TakeOverState | undefined): string {
  if (!takeOver) return "";
  const { step, slower, faster } = keyLabels(takeOver);
  const speedKeys = [slower, faster].join(slower.length + faster.length > 2 ? " " : "");
  return `   ${step} stop   ${speedKeys} speed ${speedOf(takeOver)}`;
}

/**
 * Returns the window size that a game needs. Wide skins do not add to the width, since a player who
 * chooses them accepts a distorted picture.
 */
function minSizeOf(session: SessionEngine): Size {
  const { game, log } = session;
  const frames = [session.frame()];
  if (game.freeOptions && session.ask.kind === "tick") {
    const rules = Object.entries(Object(log.options))
      .filter(([key]) => !game.freeOptions!.includes(key));
    frames.push(new SessionEngine(game, { ...log, options: Object.fromEntries(rules) }).frame());
  }
  const widths = frames.map((frame) => Math.max(0, ...frame.map(widthOf)));
  return { columns: Math.min(...widths), rows: frames[0].length };
}
