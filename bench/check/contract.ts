import { type Ask, readAnswer } from "../../games/ask.ts";
import { legalInputs } from "../../games/bot.ts";
import { quote } from "../../games/errors.ts";

const KINDS = ["choice", "number", "text", "tick", "reaction"];

/** What makes an ask unusable, if anything does. */
export function askProblem(ask: Ask): string | undefined {
  if (typeof ask?.id !== "string" || typeof ask.prompt !== "string" || !KINDS.includes(ask.kind)) {
    return `an ask needs an id, a prompt and a kind (${KINDS.join(", ")}), not ${quote(ask)}`;
  }
  const name = `the ask ${quote(ask.id)}`;
  if (ask.kind === "tick" && !(ask.micros > 0 && ask.micros < Infinity)) {
    return `${name} has a tick of ${ask.micros} microseconds`;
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

/** A value as JSON. Throws where JSON would lose or change a part of it. */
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
