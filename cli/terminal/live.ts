import type { Ask } from "../../games/ask.ts";
import type { Frame } from "../../games/frame.ts";
import { beats, promptLine, reactionText, SIGNAL } from "../../replays/play/beats.ts";
import { readTyped, type Source } from "../../replays/play/loop.ts";
import { widthOf } from "../../replays/screen/cells.ts";
import { Session } from "../../replays/session.ts";
import { askLine, type Page, showPage } from "./prompt.ts";
import { hold, leaves, type Screen } from "./screen.ts";
import { Ticker } from "./ticker.ts";

interface LiveOptions {
  maxSteps: number;
  /** A script or a bot to watch, instead of the keyboard. */
  source?: Source;
  /** Draws the game, where there is more to show than its own frame. */
  frame?: () => Frame;
  /** Called whenever the game is about to wait at a prompt. */
  atPrompt?: () => void;
}

interface Answer {
  input: string;
  ms: number | null;
}

/** How long the last frame stays after a race for a key, to keep late presses from the shell. */
const LINGER_MS = 600;
/** How long after a timed press another is taken for a slip of the finger. */
const LATE_MS = 1500;
/** A source that takes longer than this over an answer is seen to think. */
const THINKING_MS = 20;
const QUIT = "Ctrl-C: quit";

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
  const ticker = new Ticker(screen, frame, source !== undefined, sizeOf(session));
  const first = session.ask;
  if (!source && session.log.parent && first.kind === "tick" && !await ticker.countDown(first)) {
    return;
  }

  let timed = false;
  let afterShot: Partial<Page> = {};
  while (!session.outcome && session.log.steps < maxSteps) {
    const { ask } = session;
    if (ask.kind !== "tick") {
      ticker.restart();
      options.atPrompt?.();
    }
    const given = source && await consult(source, ask, ticker);
    if (source && given === undefined) return;
    let answer: Answer | undefined;
    if (ask.kind === "tick") {
      const pressed = await ticker.tick(ask);
      if (pressed !== undefined) answer = { input: given ?? pressed, ms: null };
    } else if (given !== undefined) answer = await watch(screen, frame(), ask, given);
    else if (ask.kind === "reaction") answer = await react(screen, frame(), ask);
    else answer = await type(screen, { frame: frame(), prompt: ask.prompt, ...afterShot }, session);
    if (!answer) return;
    timed = ask.kind === "tick" || ask.kind === "reaction";
    afterShot = ask.kind === "reaction"
      ? { remark: reactionText(ask, answer.input), lateUntil: performance.now() + LATE_MS }
      : {};
    session.step(answer.input, answer.ms);
  }
  if (timed) await hold(screen, () => screen.show(frame()), LINGER_MS);
}

/** The window that a game needs. Looks may overflow it: a warped picture is the player's choice. */
function sizeOf(session: Session): { columns: number; rows: number } {
  const { game, log } = session;
  const frames = [session.frame()];
  if (game.freeOptions && session.ask.kind === "tick") {
    const rules = Object.entries(Object(log.options))
      .filter(([key]) => !game.freeOptions!.includes(key));
    frames.push(new Session(game, { ...log, options: Object.fromEntries(rules) }).frame());
  }
  const widths = frames.map((frame) => Math.max(0, ...frame.map(widthOf)));
  return { columns: Math.min(...widths), rows: frames[0].length };
}

/** The source's answer. The keys work while it thinks, and give nothing if the viewer leaves. */
async function consult(source: Source, ask: Ask, ticker: Ticker): Promise<string | undefined> {
  const { screen } = ticker;
  const answer = source();
  if (!(answer instanceof Promise)) return answer;
  let thinking = true;
  const done = (): void => {
    thinking = false;
    screen.wake();
  };
  answer.then(done, done);
  for (let deadline = performance.now() + THINKING_MS; thinking; deadline = Infinity) {
    if (deadline === Infinity && ask.kind === "tick") ticker.show(ask);
    else if (deadline === Infinity) {
      const page = { frame: ticker.frame(), remark: `Thinking...   ${QUIT}` };
      showPage(screen, page, promptLine(ask.prompt));
    }
    const event = await screen.next(deadline);
    if (leaves(event) && !(ask.kind === "tick" && await ticker.pause())) return;
  }
  return answer;
}

async function type(screen: Screen, page: Page, session: Session): Promise<Answer | undefined> {
  const start = performance.now();
  let error: string | undefined;
  while (true) {
    const typed = await askLine(screen, { remark: QUIT, ...page, error });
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
  const page = { frame, remark: `Watching   ${QUIT}` };
  for (const { line, ms } of beats(ask, input, null)) {
    if (!await hold(screen, () => showPage(screen, page, line), ms)) return;
  }
  return { input, ms: null };
}

/** The wait before the signal varies, so that it cannot be learnt. It is no part of the rules. */
async function react(
  screen: Screen,
  frame: Frame,
  ask: Ask & { kind: "reaction" },
): Promise<Answer | undefined> {
  const remark = "Wait for the signal, then press Space or Enter.";
  const steady = (): void => showPage(screen, { frame, remark }, ask.prompt);
  if (!await hold(screen, steady, 1500 + 1500 * Math.random())) return;
  const start = performance.now();
  while (true) {
    showPage(screen, { frame, remark: "Press Space or Enter." }, SIGNAL);
    const event = await screen.next(start + ask.limitMs);
    if (leaves(event)) return;
    // Time spent suspended is not the player's.
    if (event?.name === "resume") return react(screen, frame, ask);
    if (event && !["space", "enter"].includes(event.name)) continue;
    const ms = Math.min(Math.round((event?.at ?? Infinity) - start), ask.limitMs + 1);
    return { input: String(ms), ms };
  }
}
