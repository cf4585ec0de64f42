// The screen after a person's game, with keys to play again, watch the replay or race it.

import { type Frame, wrap } from "../../games/core/frame.ts";
import { isLeaveEvent } from "../../replays/play/display.ts";
import { branch } from "../../replays/session/cursor.ts";
import { SessionEngine } from "../../replays/session/engine.ts";
import { nextRound } from "../../replays/store/club/attempts.ts";
import { challengeOf } from "../../replays/store/club/challenges.ts";
import { openDatabase } from "../lookup/database.ts";
import { keyHints } from "../terminal/menu.ts";
import { withBlankLine } from "../terminal/prompt.ts";
import { Screen } from "../terminal/screen.ts";
import { extrasOf } from "./extras.ts";
import type { EndAction, EndedGame, NextGame } from "./loop.ts";
import { challengeRound } from "./stored.ts";

/** An action on the end screen, with its key. */
interface EndOption {
  key: string;
  label: string;
  action: EndAction;
}

/** How long keys are ignored at first, so that a late press from the game chooses nothing. */
const INPUT_DELAY_MS = 250;
/** A key that is held down auto-repeats within this time. */
const REPEAT_MS = 120;

/** Returns the action that the player chooses, or undefined if they leave. */
export async function showEndScreen(ended: EndedGame): Promise<EndAction | undefined> {
  const options: EndOption[] = [
    ...await playAgainOption(ended),
    { key: "w", label: "watch", action: "watch" },
    ...await raceOption(ended),
  ];
  return (await choose(ended, options))?.action;
}

/**
 * Returns the "play again" option. A branch restarts from the same step. A challenge goes on to its
 * next round, and has no option if no round is left.
 */
async function playAgainOption(
  { session, flags, lineup, latest }: EndedGame,
): Promise<EndOption[]> {
  const { game, log } = session;
  const current = latest ?? game;
  const option = (label: string, action: EndAction): EndOption[] => [{ key: "r", label, action }];
  const nextGame = (session: SessionEngine): NextGame => ({ session, flags, lineup, latest });
  if (log.parent !== null) {
    return option("try again", () => nextGame(branch(game, log, log.parentStep!, lineup.who)));
  }
  using db = flags.record ? await openDatabase(flags, "read") : undefined;
  const challenge = db && challengeOf(db, log.id);
  if (!challenge) {
    const header = { ...lineup.who, options: log.options, seed: flags.seed };
    return option("play again", () => nextGame(new SessionEngine(current, header)));
  }
  const player = { name: log.player, city: log.city! };
  if (!nextRound(db, challenge, player)) return [];
  return option("next round", () => challengeRound(current, flags, challenge, player));
}

/**
 * Returns the race option, if the game has races. After a race, the next ghost is the session with
 * the higher score.
 */
async function raceOption(
  { session, flags, lineup, latest, ghost }: EndedGame,
): Promise<EndOption[]> {
  const { game, log } = session;
  const { race } = await extrasOf(game);
  if (!race) return [];
  const isNewGhost = !ghost || (ghost.score ?? 0) < log.score!;
  return [{
    key: "g",
    label: isNewGhost ? "race this flight" : "race the ghost again",
    action: () => ({ ...race(game, isNewGhost ? log : ghost, flags, lineup, log.options), latest }),
  }];
}

/**
 * Waits for an option's key, and returns undefined if the player leaves. Space, Enter and
 * auto-repeating keys are ignored, since a game often ends with a key held down.
 */
async function choose(
  { frame, lines, flags }: EndedGame,
  options: EndOption[],
): Promise<EndOption | undefined> {
  using screen = new Screen();
  const leave = { key: "q", label: flags.user ? "back" : "quit" };
  const acceptKeysAt = performance.now() + INPUT_DELAY_MS;
  let last = { name: "", at: 0 };
  /** The option whose key was pressed. It is chosen unless that key auto-repeats. */
  let pending: EndOption | typeof leave | undefined;
  while (true) {
    const isTooEarly = performance.now() < acceptKeysAt;
    screen.show(renderEndScreen(screen, frame, lines, isTooEarly ? [] : [...options, leave]));
    const event = await screen.events.next(
      isTooEarly ? acceptKeysAt : pending ? last.at + REPEAT_MS : Infinity,
    );
    if (isLeaveEvent(event) || event?.name === "escape") return;
    if (!event && pending) return options.find((option) => option === pending);
    if (!event?.key) continue;
    const repeats = event.name === last.name && event.at - last.at < 2 * REPEAT_MS;
    const pressed = [...options, leave].find(({ key }) => key === event.name);
    pending = repeats || event.at < acceptKeysAt ? undefined : pressed ?? pending;
    last = event;
  }
}

/** Lays out the end screen. In a short window, the top of the frame is cut off. */
function renderEndScreen(
  { columns, rows }: Screen,
  frame: Frame,
  lines: string[],
  keys: Pick<EndOption, "key" | "label">[],
): Frame {
  const hints = keys.length ? keyHints(keys, columns) : [""];
  const footer = [...lines.flatMap((line) => wrap(line, columns)), ...hints];
  return [...withBlankLine(frame, rows - footer.length), ...footer].slice(-rows);
}
