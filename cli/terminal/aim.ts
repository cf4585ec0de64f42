// Lets the player answer by selecting one of a frame's targets, with the arrow keys or the mouse.

import { type Frame, ink } from "../../games/core/frame.ts";
import type { Target } from "../../games/core/game.ts";
import { isArrow, nearest, placeKey, toward } from "../../replays/play/aim.ts";
import { styleCode, toCells, widthOf } from "../../replays/screen/cells.ts";
import { escapeControls } from "../../replays/screen/escape.ts";

const INVERSE = "7";

/** One player's cursor over the targets. It keeps its position from one ask to the next. */
export class Aim {
  #targets: readonly Target[] = [];
  #selected: Target | undefined;
  /** Whether the player has aimed during the current ask, so that Enter submits the target. */
  #armed = false;
  /** The targets that share the selected position, while the player chooses among them. */
  #choices: Target[] = [];

  /** Sets the targets for a new ask. */
  setTargets(targets: readonly Target[]): this {
    this.#targets = targets;
    this.disarm();
    return this;
  }

  disarm(): void {
    this.#armed = false;
    this.#choices = [];
  }

  /** Returns whether `press` handles this key in the current state. */
  handles(key: string): boolean {
    return isArrow(key) || (this.#armed && ["enter", "space", "escape"].includes(key));
  }

  /** Handles a key for which `handles` is true. Returns the answer, if the key submits one. */
  press(key: string): string | undefined {
    const targets = this.#targets;
    const at = this.#selected;
    const choices = this.#choices;
    if (key === "escape") {
      this.disarm();
      this.#armed = choices.length > 0;
    } else if (!isArrow(key)) return choices.length ? at!.input : this.#pick(at!);
    else if (choices.length) {
      const direction = key === "left" || key === "up" ? -1 : 1;
      this.#selected = choices.at((choices.indexOf(at!) + direction) % choices.length);
    } else {
      this.#selected = (at && toward(targets, at, key)) ?? nearest(targets, at ?? targets[0]);
      this.#armed = true;
    }
  }

  /** Handles a click on the frame. Returns the answer, if the click submits one. */
  click(row: number, column: number): string | undefined {
    const hit = this.#targets.find((target) =>
      target.row === row && column >= target.column && column < target.column + target.width
    );
    if (hit) return this.#pick(hit);
  }

  /** Handles a click on the line of choices. Returns the choice clicked, if any. */
  clickChoice(column: number): string | undefined {
    let end = 0;
    for (const { input } of this.#choices) {
      end += widthOf(escapeControls(`[ ${input} ]`));
      if (column < end) return input;
    }
  }

  /** Returns the frame with the cursor on it. Brackets keep the cursor visible without colour. */
  mark(frame: Frame): Frame {
    const selected = this.#selected;
    if (!selected || frame[selected.row] === undefined) return frame;
    return frame.with(selected.row, markTarget(frame[selected.row], selected, this.#armed));
  }

  /** The line of choices that replaces the prompt. Undefined unless the player is choosing. */
  get choices(): string | undefined {
    return this.#choices.map((choice) =>
      choice === this.#selected
        ? ink(["bold", "inverse"], `[ ${escapeControls(choice.input)} ]`)
        : `  ${escapeControls(choice.input)}  `
    ).join("") || undefined;
  }

  get hint(): string {
    if (this.#choices.length) return "Which one?   Arrows, then Enter, or click   Esc: back";
    if (!this.#armed) return "Type, click, or aim with the arrows";
    return `Enter: ${escapeControls(this.#selected!.label ?? this.#selected!.input)}   Arrows: aim`;
  }

  #pick(target: Target): string | undefined {
    const here = this.#targets.filter((other) => placeKey(other) === placeKey(target));
    this.#selected = here[0];
    this.#armed = true;
    if (here.length === 1) return target.input;
    this.#choices = here;
  }
}

/**
 * Returns `line` with the target marked: in inverse video if `armed`, and in brackets if the target
 * has a space at each end.
 */
function markTarget(line: string, { column, width }: Target, armed: boolean): string {
  const end = column + width;
  const cells = toCells(line + " ".repeat(Math.max(0, end - widthOf(line))), Infinity, true);
  const chars = [...cells.chars];
  if (width > 2 && chars[column] === " " && chars[end - 1] === " ") {
    [chars[column], chars[end - 1]] = armed ? "[]" : "()";
  }
  return chars.map((char, i) =>
    styleCode(armed && i >= column && i < end ? INVERSE : cells.styles?.[i] ?? "") + char
  ).join("") + styleCode("");
}
