// The controls for an ask that is answered in one's own time.

import type { JSX } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { type Ask, MAX_ANSWER_LENGTH, readAnswer } from "../../../games/core/ask.ts";
import type { Question } from "../../../replays/play/display.ts";
import { keyName } from "./keys.ts";

interface Props<Kind = Ask["kind"]> {
  question: Question;
  ask: Ask & { kind: Kind };
  /** An answer that was `typed` is kept for the next question if this one has had its own. */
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

/** Typing an answer moves to its button, so that `2`, Enter does what it does in a terminal. */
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
    const way = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1 }[event.key];
    const all = buttons();
    if (Object.hasOwn(ask.keys ?? {}, keyName(event) ?? "")) return;
    if (way) {
      event.preventDefault();
      all.at((all.indexOf(event.target as HTMLButtonElement) + way) % all.length)!.focus();
    } else if (/^\S$/u.test(event.key) && !event.ctrlKey && !event.metaKey) {
      const meant = (text: string): number =>
        all.findIndex(({ value }) => value === readAnswer(ask, text));
      typed.current = meant(typed.current + event.key) < 0 && meant(event.key) >= 0
        ? event.key
        : typed.current + event.key;
      all[meant(typed.current)]?.focus();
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
              // The answers that have keys keep their places, for a thumb that knows them.
              disabled={!ask.choices.includes(choice)}
              // A mouse's double click would land on whatever is asked next.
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
      // The refused answer comes back, selected, to be mended or typed over.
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

  const follow = (event: Event): void => setText((event.target as HTMLInputElement).value);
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
          onInput={follow}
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
            onInput={follow}
            aria-label={`Slide from ${range.min} to ${range.max}`}
          />
        )}
        <button type="submit" class="button primary">Answer</button>
      </div>
    </form>
  );
}
