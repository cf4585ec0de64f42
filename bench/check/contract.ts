// Validates the asks, targets and JSON values that a game produces.

import { type Ask, readAnswer } from "../../games/core/ask.ts";
import { quote } from "../../games/core/errors.ts";
import type { Frame } from "../../games/core/frame.ts";
import type { Target } from "../../games/core/game.ts";
import { legalInputs } from "../../games/core/legal.ts";
import { NAMED_KEYS } from "../../replays/play/bindings.ts";
import { isStringRecord } from "./fields.ts";

const KINDS = ["choice", "number", "text", "tick", "reaction"];
const PRINTABLE = /^[^\p{C}\p{Z}]$/u;
/** No front end passes these on. Released games may have them, so they get only a warning. */
const FUNCTION_KEY = /^f\d\d?$/;

function boundKeys(ask: Ask): string[] {
  return ask.kind === "tick" || ask.kind === "choice" ? Object.keys(ask.keys ?? {}) : [];
}

export function keyWarnings(ask: Ask): string[] {
  return boundKeys(ask).filter((key) => FUNCTION_KEY.test(key))
    .map((key) => `the key ${quote(key)} does nothing, since function keys never reach a game`);
}

/** Returns why `ask` is invalid, or undefined if it is valid. */
export function askProblem(ask: Ask): string | undefined {
  if (typeof ask?.id !== "string" || typeof ask.prompt !== "string" || !KINDS.includes(ask.kind)) {
    return `an ask needs an id, a prompt and a kind (${KINDS.join(", ")}), not ${quote(ask)}`;
  }
  const name = `the ask ${quote(ask.id)}`;
  if (ask.kind === "tick" && !(ask.micros > 0 && ask.micros < Infinity)) {
    return `${name} has a tick of ${ask.micros} microseconds`;
  }
  const key = boundKeys(ask).find((key) =>
    !Object.hasOwn(NAMED_KEYS, key) && !PRINTABLE.test(key) && !FUNCTION_KEY.test(key)
  );
  if (key !== undefined) {
    return `${name} has the unknown key ${quote(key)}; the keys are ` +
      `${Object.keys(NAMED_KEYS).join(", ")}, and any one printable character`;
  }
  if (ask.kind === "choice" && !isStringRecord(ask.labels ?? {})) {
    return `${name} has labels that are not like { "2": "Hunt" }`;
  }
  if (ask.kind === "choice" && !isStringRecord(ask.keys ?? {})) {
    return `${name} has keys that are not like { up: "north" }`;
  }
  const legal = legalInputs(ask) ?? [];
  if ("min" in legal) {
    const { min, max } = legal;
    if (Number.isSafeInteger(min) && Number.isSafeInteger(max) && min <= max) return;
    return `${name} has the invalid range ${min} to ${max}`;
  }
  if (legal.length === 0) return `${name} lists no legal input`;
  for (const input of legal) {
    const read = typeof input === "string" ? readAnswer(ask, input) : "not a string";
    if (read !== input) return `${name} lists ${quote(input)}, which reads as ${quote(read)}`;
  }
}

/** Returns why `targets` are invalid for `frame`, or undefined if they are valid. */
export function targetsProblem(targets: readonly Target[], frame: Frame): string | undefined {
  if (!Array.isArray(targets)) return `targets() gives a list, not ${quote(targets)}`;
  for (const target of targets) {
    const { input, row, column, width } = Object(target);
    const whole = [row, column, width - 1].every((number) =>
      Number.isInteger(number) && number >= 0
    );
    if (typeof input !== "string" || !whole || row >= frame.length) {
      return `a target has an input, a row in the frame, a column and a width, not ${
        quote(target)
      }`;
    }
  }
}

/** Serialises `value` as JSON. Throws if JSON would lose or change any part of it. */
export function plainJson(value: unknown): string {
  return JSON.stringify(value, function (this: Record<string, unknown>, key, converted) {
    const part = this[key];
    const plain = typeof part === "object"
      ? part === null || Array.isArray(part) ||
        [Object.prototype, null].includes(Object.getPrototypeOf(part))
      : Number.isFinite(part) || ["string", "boolean", "undefined"].includes(typeof part);
    if (!plain) throw new TypeError(`${key ? `its ${quote(key)}` : "it"} is ${Deno.inspect(part)}`);
    return converted;
  });
}
