// The controls for an ask that is not timed: buttons for a choice, and otherwise a field.

import type { JSX } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { type Ask, MAX_ANSWER_LENGTH, readAnswer } from "../../../games/core/ask.ts";
import type { Question } from "../../../replays/play/display.ts";
import { keyName } from "./keys.ts";

interface Props<Kind = Ask["kind"]> {
  question: Question;
  ask: Ask & { kind: Kind };
  /**
   * Submits an answer. If the question has already been answered, a `typed` answer is queued for
   * the next question, and any other is dropped.
   */
  answer(text: string, typed?: boolean): void;
  /** Whether the frame has places to click, which a phone's keyboard would cover. */
  hasTargets: boolean;
}

export function QuestionControls(props: Props): JSX.Element {
  const { ask, question: { error, remark } } = props;
  return (
    <div class="question">
      {ask.kind === "choice" ? <Choices {...props} ask={ask} /> : <Field {...props} />}
      <p id="refusal" class="refusal" role="alert">{error}</p>
      {remark && <p class="hint">{remark}</p>}
    </div>
  );
}

function isDoubleClick(event: MouseEvent): boolean {
  return event.detail === 2 && (event as PointerEvent).pointerType === "mouse";
}

/**
 * A button for each choice. Typing a choice focuses its button, so `2`, Enter works as in a
 * terminal.
 */
function Choices({ ask, question, answer }: Props<"choice">): JSX.Element {
  const group = useRef<HTMLDivElement>(null);
  const typed = useRef("");
  const buttons = (): HTMLButtonElement[] => [
    ...group.current!.querySelectorAll<HTMLButtonElement>("button:enabled"),
  ];
  useLayoutEffect(() => {
    typed.current = "";
    buttons()[0].focus({ preventScroll: true });
  }, [question]);

  function move(event: KeyboardEvent): void {
    const direction = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1 }[event.key];
    const all = buttons();
    if (Object.hasOwn(ask.keys ?? {}, keyName(event) ?? "")) return;
    if (direction) {
      event.preventDefault();
      all.at((all.indexOf(event.target as HTMLButtonElement) + direction) % all.length)!.focus();
    } else if (/^\S$/u.test(event.key) && !event.ctrlKey && !event.metaKey) {
      const indexOfChoice = (text: string): number =>
        all.findIndex(({ value }) => value === readAnswer(ask, text));
      typed.current = indexOfChoice(typed.current + event.key) < 0 && indexOfChoice(event.key) >= 0
        ? event.key
        : typed.current + event.key;
      all[indexOfChoice(typed.current)]?.focus();
    }
  }

  return (
    <fieldset>
      <legend>{ask.prompt}</legend>
      <div class="choices" ref={group} onKeyDown={move}>
        {[...new Set([...Object.values(ask.keys ?? {}), ...ask.choices])].map((choice) => {
          const label = ask.labels && Object.hasOwn(ask.labels, choice) && ask.labels[choice];
          return (
            <button
              key={choice}
              value={choice}
              type="button"
              class="button"
              // An unavailable choice that has a key is disabled, not removed, so that the buttons
              // do not move.
              disabled={!ask.choices.includes(choice)}
              // The second click of a double click is ignored, as it would answer the next
              // question.
              onClick={(event) =>
                ask.keys ? answer(choice, true) : isDoubleClick(event) || answer(choice)}
            >
              {label && <kbd aria-hidden="true">{choice}</kbd>}
              {label || choice}
            </button>
          );
        })}
      </div>
    </fieldset>
  );
}

function Field({ ask, question, answer, hasTargets }: Props): JSX.Element {
  const field = useRef<HTMLInputElement>(null);
  const [text, setText] = useState("");
  const sent = useRef("");
  const range = ask.kind === "number" ? { min: ask.min, max: ask.max } : undefined;
  useLayoutEffect(() => {
    if (question.error && sent.current && !field.current!.value) {
      // Put the refused answer back, selected, so that it can be corrected or typed over.
      setText(field.current!.value = sent.current);
      field.current!.select();
    }
    sent.current = "";
    const onTargets = document.activeElement?.closest(".targets");
    if (onTargets || (hasTargets && matchMedia("(pointer: coarse)").matches)) return;
    field.current!.focus({ preventScroll: true });
  }, [question]);

  function submit(event: Event): void {
    event.preventDefault();
    answer(sent.current = field.current!.value, true);
    setText(field.current!.value = "");
  }

  const onInput = (event: Event): void => setText((event.target as HTMLInputElement).value);
  return (
    <form onSubmit={submit} noValidate>
      <label for="answer">{ask.prompt}</label>
      <div class="entry">
        <input
          id="answer"
          ref={field}
          {...range ? { type: "number" as const, ...range } : { type: "text" as const }}
          inputMode={range && range.min >= 0 ? "numeric" : undefined}
          placeholder={range && `${range.min} to ${range.max}`}
          maxLength={MAX_ANSWER_LENGTH}
          value={text}
          onInput={onInput}
          autocomplete="off"
          autocapitalize="off"
          spellcheck={false}
          enterkeyhint="go"
          aria-invalid={question.error !== undefined}
          aria-describedby="refusal"
        />
        {range && (
          <input
            type="range"
            {...range}
            value={text || range.min}
            onInput={onInput}
            aria-label={`Slide from ${range.min} to ${range.max}`}
          />
        )}
        <button type="submit" class="button primary">Answer</button>
      </div>
    </form>
  );
}
