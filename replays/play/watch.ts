// Showing a bot's or a script's play at a human pace.

import type { Ask } from "../../games/core/ask.ts";
import type { SessionEngine } from "../session/engine.ts";
import { isLeaveEvent, showFor } from "./display.ts";
import type { PendingReply, Reply } from "./driver.ts";
import { keyframesOf, promptLine } from "./keyframes.ts";
import type { Ticker } from "./ticker.ts";

/** If a reply takes longer than this, the display shows that the driver is thinking. */
const THINKING_MS = 20;

/** Animates a bot's or a script's reply. Returns the reply, or undefined if the user leaves. */
export async function watchReply(
  ticker: Ticker,
  session: SessionEngine,
  pending: PendingReply,
): Promise<Reply | undefined> {
  const { ask } = session;
  const reply = pending instanceof Promise ? await awaitReply(ticker, ask, pending) : pending;
  const input = reply && session.read(reply.typed);
  // A reply that will be refused is not shown.
  if (typeof input !== "string") return reply;
  if (ask.kind === "tick") return await ticker.tick(ask) === undefined ? undefined : reply;
  for (const { line, ms } of keyframesOf(ask, input, null)) {
    if (!await showFor(ticker.display, { kind: "typing", frame: ticker.frame(), line }, ms)) return;
  }
  return reply;
}

/**
 * Waits for a reply while still handling the keys that pause or leave. Returns undefined if the
 * user leaves.
 */
export async function awaitReply(
  ticker: Ticker,
  ask: Ask,
  reply: Promise<Reply | undefined>,
  line = promptLine(ask.prompt),
): Promise<Reply | undefined> {
  const { display } = ticker;
  let thinking = true;
  const done = (): void => {
    thinking = false;
    display.wake();
  };
  reply.then(done, done);
  for (let deadline = performance.now() + THINKING_MS; thinking; deadline = Infinity) {
    if (deadline === Infinity && ask.kind === "tick") ticker.show(ask);
    else if (deadline === Infinity) {
      display.show({ kind: "thinking", frame: ticker.frame(), line });
    }
    const event = await display.next(deadline);
    if (isLeaveEvent(event) && !(ask.kind === "tick" && await ticker.pause())) return;
  }
  return reply;
}
