// What the keyboard does while a page shows no scene: at a question, between turns and at the end.

import type { Ask } from "../../../games/core/ask.ts";
import { hasOnlyShortcuts } from "../../../replays/play/answer-gate.ts";
import type { AnswerEntry } from "./answer-entry.ts";
import { boundKeyOf, characterOf, isActivationKey, keyName } from "./keys.ts";

/** The elements that Space or Enter operates, when they have the focus. */
const CONTROLS = "a, button, summary, input:not(#answer), select, textarea";
/** The elements that take typing of their own. */
const OTHER_FIELDS = "input:not(#answer, [type=range], [readonly]), select, textarea, dialog *";

/** Sends a key to the answer, wherever the focus is. `ask` is absent if no question is shown. */
export function handleQuestionKey(
  event: KeyboardEvent,
  root: HTMLElement,
  entry: AnswerEntry,
  ask: Ask | undefined,
): void {
  const target = event.target as Element;
  if (target.matches(OTHER_FIELDS) || event.isComposing) return;
  const name = keyName(event) ?? "";
  const now = performance.now();
  const typed = entry.isRefused ? "" : entry.text;
  const isPress = name === "enter" || (name === "space" && (!typed || target.matches(CONTROLS)));
  if (isPress && target.matches(CONTROLS) && !target.closest(".question, .targets, .end")) return;
  if (name && !isActivationKey(name)) entry.gate.noteKey(now);
  if (isPress && entry.gate.isLate("key", now)) return event.preventDefault();
  const isErasing = event.key === "Backspace" && entry.gate.isErasing(now, typed !== "");
  const closesChoices = name === "escape" && target.closest(".which");
  const shortcut = isErasing || closesChoices ? undefined : boundKeyOf(event, entry.shortcuts);
  if (shortcut && entry.pressShortcut(shortcut, event.repeat)) return event.preventDefault();
  if (isPress) return handlePress(event, entry);
  if (!ask || !hasOnlyShortcuts(ask)) handleTyping(event, root, entry, typed);
}

/** Handles Enter, or a Space that is not part of a phrase. */
function handlePress(event: KeyboardEvent, entry: AnswerEntry): void {
  const target = event.target as Element;
  if (event.repeat || !entry.gate.admitsPress("key", performance.now())) {
    if (event.key === "Enter") entry.gate.endPhrase();
    event.preventDefault();
  } else if (event.key === "Enter" && !target.matches(CONTROLS)) {
    event.preventDefault();
    entry.submit();
  }
}

function handleTyping(
  event: KeyboardEvent,
  root: HTMLElement,
  entry: AnswerEntry,
  typed: string,
): void {
  const character = characterOf(event);
  const erases = typed !== "" && (event.key === "Backspace" || event.key === "Escape");
  if (character === undefined && !erases) return;
  const field = root.querySelector<HTMLElement>("#answer");
  // Once the field has the focus, the browser gives it this key.
  if (field) return field.focus({ preventScroll: true });
  event.preventDefault();
  root.querySelector<HTMLElement>(".question fieldset")?.focus({ preventScroll: true });
  if (character !== undefined) entry.edit(typed + character);
  else entry.edit(event.key === "Escape" ? "" : [...typed].slice(0, -1).join(""));
}
