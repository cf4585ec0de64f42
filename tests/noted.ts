import { duel } from "../games/duel/duel.ts";
import { fury } from "../games/fury/fury.ts";
import type { Log } from "../replays/session/log.ts";
import { restore } from "../replays/session/restore.ts";
import { played } from "./recordings.ts";

/** Markup, escape codes and right-to-left text, which must all stay text. */
export const ODD_TEXT = "</script><img src=x onerror=alert(1)>\x1b]0;title\x07\x1b[31m\u202eשלום";
export const LONG_NOTE = Array.from({ length: 4000 }, (_, i) => `reason ${i + 1}`).join("\n");

/** A hard battle of five shots, whose bot then forfeits. Step 2 has no notes. */
export function notedBattle(seed = 1): Log {
  return {
    ...played(fury, seed, { origin: "bot", options: { level: "hard" } }, 5),
    stopped: "bot_illegal",
    notes: [
      [1, { note: "Start in the open.", thinkMs: 8200 }],
      [3, { note: { plan: "corners\nthen edges", odds: [1, 2] } }],
      [4, { note: ODD_TEXT, refused: [{ answer: "fire!", reason: "Not a shot." }] }],
      [5, { note: LONG_NOTE, cut: true }],
      [6, { note: "I am lost." }],
    ],
    error: {
      step: 6,
      source: "bot",
      seat: null,
      input: "north",
      message: "That is no cell.",
      trace: "loading\nout of ideas",
    },
  };
}

/**
 * A duel of four steps, each with a note that names its seat. The seat to play may then forfeit.
 */
export function notedDuel(seed: number, forfeits: boolean): Log {
  const session = restore(duel, played(duel, seed, { origin: "bot" }, 0));
  const notes: Log["notes"] = [];
  for (const input of ["random", "random", "A1", "A1"]) {
    const { seat } = session.ask;
    session.answer(input);
    notes.push([session.steps, { seat, note: `secret of seat ${seat}` }]);
  }
  const { log, ask: { seat } } = session;
  log.notes = notes;
  if (!forfeits) return log;
  session.forfeit("bot_exited");
  const message = "the bot exited";
  log.error = { step: 5, source: "bot", seat: seat!, input: null, message, trace: "last words" };
  return log;
}
