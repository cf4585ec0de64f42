// Answering at a frame's targets, with the arrow keys or the mouse.

import { type Frame, ink } from "../../games/core/frame.ts";
import type { Target } from "../../games/core/game.ts";
import { isArrow, nearest, placeKey, toward } from "../../replays/play/aim.ts";
import { styleCode, toCells, widthOf } from "../../replays/screen/cells.ts";
import { escapeControls } from "../../replays/screen/escape.ts";

const INVERSE = "7";

/** One player's aim. It stays where it is from question to question. */
export class Aim {
  #targets: readonly Target[] = [];
  #at: Target | undefined;
  /** Whether the player has aimed at this question, so that Enter answers it. */
  #armed = false;
  /** The targets of one place, while the player chooses among them. */
  #choices: Target[] = [];

  /** Takes up a new question. */
  among(targets: readonly Target[]): this {
    this.#targets = targets;
    this.lower();
    return this;
  }

  lower(): void {
    this.#armed = false;
    this.#choices = [];
  }

  /** Whether the key is one for aiming just now. */
  takes(key: string): boolean {
    return isArrow(key) || (this.#armed && ["enter", "space", "escape"].includes(key));
  }

  /** Acts on a key that it takes, and returns the answer if that gives one. */
  press(key: string): string | undefined {
    const targets = this.#targets, at = this.#at, choices = this.#choices;
    if (key === "escape") {
      this.lower();
      this.#armed = choices.length > 0;
    } else if (!isArrow(key)) return choices.length ? at!.input : this.#pick(at!);
    else if (choices.length) {
      const way = key === "left" || key === "up" ? -1 : 1;
      this.#at = choices.at((choices.indexOf(at!) + way) % choices.length);
    } else {
      this.#at = (at && toward(targets, at, key)) ?? nearest(targets, at ?? targets[0]);
      this.#armed = true;
    }
  }

  /** A click on the frame. Returns the answer if that gives one. */
  click(row: number, column: number): string | undefined {
    const hit = this.#targets.find((one) =>
      one.row === row && column >= one.column && column < one.column + one.width
    );
    if (hit) return this.#pick(hit);
  }

  /** A click on the line of choices. */
  clickChoice(column: number): string | undefined {
    let end = 0;
    for (const { input } of this.#choices) {
      end += widthOf(escapeControls(`[ ${input} ]`));
      if (column < end) return input;
    }
  }

  /** The frame with the aim on it. Brackets show it where there is no colour. */
  mark(frame: Frame): Frame {
    const at = this.#at;
    if (!at || frame[at.row] === undefined) return frame;
    return frame.with(at.row, marked(frame[at.row], at, this.#armed));
  }

  /** What stands in place of the question while the player chooses. */
  get choices(): string | undefined {
    return this.#choices.map((choice) =>
      choice === this.#at
        ? ink(["bold", "inverse"], `[ ${escapeControls(choice.input)} ]`)
        : `  ${escapeControls(choice.input)}  `
    ).join("") || undefined;
  }

  get hint(): string {
    if (this.#choices.length) return "Which one?   Arrows, then Enter, or click   Esc: back";
    if (!this.#armed) return "Type, click, or aim with the arrows";
    return `Enter: ${escapeControls(this.#at!.label ?? this.#at!.input)}   Arrows: aim`;
  }

  #pick(target: Target): string | undefined {
    const here = this.#targets.filter((one) => placeKey(one) === placeKey(target));
    this.#at = here[0];
    this.#armed = true;
    if (here.length === 1) return target.input;
    this.#choices = here;
  }
}

/** `line` with a target between brackets, if it has a space at each end, and lit if `armed`. */
function marked(line: string, { column, width }: Target, armed: boolean): string {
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
