// The controls for an ask that is not timed: buttons for a choice, and otherwise a field.

import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { type Ask, MAX_ANSWER_LENGTH, readAnswer } from "../../../games/core/ask.ts";
import type { Target } from "../../../games/core/game.ts";
import { hasOnlyShortcuts } from "../../../replays/play/answer-gate.ts";
import { FEW_KEYS, keysFor } from "../../../replays/play/bindings.ts";
import type { Question } from "../../../replays/play/display.ts";
import type { AnswerEntry } from "./answer-entry.ts";
import { Arrow, KeyButtons } from "./direction-pad.tsx";
import { type Direction, directionKeys } from "./directions.ts";
import { KeyHint, TabHint } from "./key-hints.tsx";
import { keyName } from "./keys.ts";
import { Sending } from "./sending.tsx";
import { AimedControls } from "./targets.tsx";
import { isTouchScreen } from "./window-shape.ts";

type Choice = Ask & { kind: "choice" };

interface Props {
  question: Question;
  entry: AnswerEntry;
  /** The places in the frame that can be clicked, which a phone's keyboard would cover. */
  targets: readonly Target[];
  /** The buttons last shown for each choice, by the id of its ask. */
  menus: Map<string, readonly string[]>;
}

export function QuestionControls(props: Props): JSX.Element {
  const { entry, question: { ask, remark } } = props;
  const typed = ask.kind === "choice" && !entry.isRefused && entry.text;
  return (
    <div class="question">
      {entry.aimed.length > 0
        ? <AimedControls entry={entry} prompt={ask.prompt} />
        : ask.kind === "choice"
        ? <Choices {...props} ask={ask} />
        : <Field {...props} />}
      <div class="messages">
        <p id="refusal" class="refusal" role="alert">{entry.error}</p>
        <p class="hint" role="status">
          {!entry.isOpen
            ? <Sending />
            : typed
            ? <kbd class="typed">{typed}</kbd>
            : !entry.error && (remark ?? <Advice {...props} />)}
        </p>
      </div>
    </div>
  );
}

function Advice({ entry: { aimed, shortcuts }, targets }: Props): JSX.Element {
  if (aimed.length === 1) return <>Tap it again to confirm, or tap another place.</>;
  return (
    <>
      {directionKeys(shortcuts)
        ? <span class="touch">Swipe, or use the pad.</span>
        : targets.length > 0 && aimed.length === 0 && (
          <span class="touch">Tap a place on the board.</span>
        )}
      <TabHint keys={shortcuts} />
    </>
  );
}

/**
 * Returns the choices that get a button. One that is no longer available keeps its button, so that
 * the others do not move. If the frame has a target for every choice, those are the only buttons.
 */
function buttonsOf(ask: Choice, { menus, targets }: Props): readonly string[] {
  if (ask.choices.every((choice) => targets.some(({ input }) => input === choice))) return [];
  const current = [...new Set([...Object.values(ask.keys ?? {}), ...ask.choices])];
  const earlier = menus.get(ask.id) ?? [];
  if (current.every((choice) => earlier.includes(choice))) return earlier;
  menus.set(ask.id, current);
  return current;
}

/** A button for each choice. None is focused for the player, unless there is only one. */
function Choices(props: Props & { ask: Choice }): JSX.Element {
  const { ask, question, entry } = props;
  const group = useRef<HTMLFieldSetElement>(null);
  const buttons = (): HTMLButtonElement[] => [
    ...group.current!.querySelectorAll<HTMLButtonElement>("button:enabled"),
  ];
  useLayoutEffect(() => {
    if (document.activeElement?.closest(".targets")) return;
    // From a button, Tab would move on, and not reach the game.
    const isLone = buttons().length === 1 && !ask.keys?.tab;
    (isLone ? buttons()[0] : group.current!).focus({ preventScroll: true });
  }, [question]);

  function move(event: KeyboardEvent): void {
    const direction = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1 }[event.key];
    const all = buttons();
    if (!direction || !all.length || Object.hasOwn(ask.keys ?? {}, keyName(event) ?? "")) return;
    event.preventDefault();
    if (entry.text) entry.edit("");
    const from = all.indexOf(event.target as HTMLButtonElement);
    all.at(from < 0 ? Math.min(direction, 0) : (from + direction) % all.length)!.focus();
  }

  const marked = entry.sent ?? (!entry.isRefused && readAnswer(ask, entry.text));
  const choices = buttonsOf(ask, props);
  const isMany = hasOnlyShortcuts(ask) && choices.length > FEW_KEYS;
  function button(choice: string, direction?: Direction): JSX.Element {
    const label = ask.labels && Object.hasOwn(ask.labels, choice) && ask.labels[choice];
    const [key] = keysFor(ask.keys ?? {}, choice);
    const hint = key
      ? <KeyHint name={key} label={label || choice} />
      : label && <kbd aria-hidden="true">{choice}</kbd>;
    return (
      <button
        key={choice}
        value={choice}
        type="button"
        class={choice === marked ? "button chosen" : "button"}
        disabled={!ask.choices.includes(choice)}
        aria-disabled={!entry.isOpen && !entry.keepsShortcuts}
        onClick={() => entry.choose(choice)}
      >
        {direction
          ? <Arrow direction={direction} label={label || choice} />
          : <>{hint}{label || choice}</>}
      </button>
    );
  }
  return (
    <fieldset ref={group} class={isMany ? "many" : undefined} tabIndex={-1} onKeyDown={move}>
      <legend>{ask.prompt}</legend>
      <div class="choices">
        {choices.length > 0 && (
          <KeyButtons
            keys={ask.keys ?? {}}
            inputs={choices}
            button={button}
          />
        )}
      </div>
    </fieldset>
  );
}

/**
 * While an answer is on its way the field is not `disabled`, as a phone would hide its keyboard.
 */
function Field({ question, entry, targets }: Props): JSX.Element {
  const { ask } = question;
  const field = useRef<HTMLInputElement>(null);
  const range = ask.kind === "number" ? { min: ask.min, max: ask.max } : undefined;
  const input = range && readAnswer(ask, entry.text);
  useLayoutEffect(() => {
    const onTargets = document.activeElement?.closest(".targets");
    if (onTargets || (targets.length > 0 && isTouchScreen())) return;
    field.current!.focus({ preventScroll: true });
  }, [question]);
  useLayoutEffect(() => {
    // A refused answer stays, selected, so that it can be corrected or typed over.
    if (entry.isRefused && document.activeElement === field.current) field.current!.select();
  });

  function submit(event: MouseEvent): void {
    event.preventDefault();
    // A phone's Enter arrives as a click from the field. It does not mean the slider's value.
    const isFromField = event.detail === 0 && document.activeElement === field.current;
    entry.submit(isFromField ? "" : String(range?.min ?? ""));
  }

  const valueOf = (event: Event): string => (event.target as HTMLInputElement).value;
  return (
    <form noValidate>
      <label for="answer">{ask.prompt}</label>
      <div class="entry">
        <input
          id="answer"
          ref={field}
          // A number field would silently drop what it does not like, and so make "2 5" into 25.
          type="text"
          inputMode={range && range.min >= 0 ? "numeric" : undefined}
          placeholder={range && `${range.min} to ${range.max}`}
          maxLength={MAX_ANSWER_LENGTH}
          value={entry.text}
          onInput={(event) => entry.edit(valueOf(event))}
          autocomplete="off"
          autocapitalize="off"
          spellcheck={false}
          enterkeyhint="go"
          aria-disabled={!entry.isOpen}
          aria-invalid={entry.error !== undefined}
          aria-describedby="refusal"
        />
        {range && (
          <input
            type="range"
            {...range}
            value={typeof input === "string" ? input : range.min}
            onInput={(event) => entry.edit(valueOf(event), true)}
            aria-disabled={!entry.isOpen}
            aria-label={`Slide from ${range.min} to ${range.max}`}
          />
        )}
        <button
          type="submit"
          class="button primary"
          aria-disabled={!entry.isOpen}
          // The field keeps the focus, and so a phone keeps its keyboard.
          onMouseDown={(event) => event.preventDefault()}
          onClick={submit}
        >
          Answer
        </button>
      </div>
    </form>
  );
}
