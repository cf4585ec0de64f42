import type { Ask } from "../../games/ask.ts";
import type { Frame } from "../../games/frame.ts";
import { readTyped, type Source, unlessAborted } from "../../replays/play.ts";
import { beats, SIGNAL } from "../../replays/screen/playback.ts";
import type { Session } from "../../replays/session.ts";
import { interrupted } from "../interrupt.ts";
import { askLine, showPage } from "./prompt.ts";
import { hold, leaves, type Screen } from "./screen.ts";
import { Ticker } from "./ticker.ts";

export interface LiveOptions {
  maxSteps: number;
  /** A script or a bot to watch, instead of the keyboard. */
  source?: Source;
  /** Draws the game, where there is more to show than its own frame. */
  frame?: () => Frame;
  /** The width that a real-time game needs, if not its first frame's. */
  columns?: number;
  /** Called whenever the game is about to wait at a prompt. */
  atPrompt?: () => void;
}

interface Answer {
  input: string;
  ms: number | null;
}

/** How long a real-time game's last frame stays, while late key presses are kept from the shell. */
const LINGER_MS = 600;

/** Plays a session on the screen until it ends or the player leaves. */
export async function playLive(
  screen: Screen,
  session: Session,
  options: LiveOptions,
): Promise<void> {
  const { source, maxSteps } = options;
  let drawn: { step: number; frame: Frame } | undefined;
  const frame = (): Frame => {
    const step = session.log.steps;
    if (drawn?.step !== step) drawn = { step, frame: options.frame?.() ?? session.frame() };
    return drawn.frame;
  };
  const ticker = new Ticker(screen, frame, source !== undefined, options.columns);
  let ticking = false;
  if (!source && session.log.parent && session.ask.kind === "tick" && !await ticker.countDown()) {
    return;
  }

  while (!session.outcome && session.log.steps < maxSteps) {
    const { ask } = session;
    const given = source && await unlessAborted(Promise.resolve(source()), interrupted);
    if (source && given === undefined) return;
    ticking = ask.kind === "tick";
    let answer: Answer | undefined;
    if (ask.kind === "tick") {
      const pressed = await ticker.tick(ask);
      if (pressed !== undefined) answer = { input: given ?? pressed, ms: null };
    } else {
      ticker.restart();
      options.atPrompt?.();
      if (given !== undefined) answer = await watch(screen, frame(), ask, given);
      else if (ask.kind === "reaction") answer = await react(screen, frame(), ask);
      else answer = await type(screen, frame(), session);
    }
    if (!answer) return;
    session.step(answer.input, answer.ms);
  }
  if (ticking) await hold(screen, () => screen.show(frame()), performance.now() + LINGER_MS);
}

async function type(screen: Screen, frame: Frame, session: Session): Promise<Answer | undefined> {
  const start = performance.now();
  let error: string | undefined;
  while (true) {
    const typed = await askLine(screen, { frame, prompt: session.ask.prompt, error });
    if (typed === undefined) return;
    const input = readTyped(session, typed);
    if (typeof input === "string") return { input, ms: Math.round(performance.now() - start) };
    error = input.refused;
  }
}

async function watch(
  screen: Screen,
  frame: Frame,
  ask: Ask,
  input: string,
): Promise<Answer | undefined> {
  for (const { line, ms } of beats(ask, input, null)) {
    if (!await hold(screen, () => showPage(screen, frame, line), performance.now() + ms)) return;
  }
  return { input, ms: null };
}

/** The wait before the signal varies, so that it cannot be learnt. It is no part of the rules. */
async function react(
  screen: Screen,
  frame: Frame,
  ask: Ask & { kind: "reaction" },
): Promise<Answer | undefined> {
  const ready = performance.now() + 1500 + 1500 * Math.random();
  const hint = "Wait for the signal, then press Space or Enter.";
  if (!await hold(screen, () => showPage(screen, frame, ask.prompt, hint), ready)) return;
  const start = performance.now();
  while (true) {
    showPage(screen, frame, SIGNAL);
    const event = await screen.next(start + ask.limitMs);
    if (leaves(event)) return;
    if (event && !["space", "enter"].includes(event.name)) continue;
    const ms = Math.min(Math.round((event?.at ?? Infinity) - start), ask.limitMs + 1);
    if (ms >= 0) return { input: String(ms), ms };
  }
}
