// The screen after a person's game, with the keys to play again, to watch it and to race it.

import { type Frame, wrap } from "../../games/core/frame.ts";
import { leaves } from "../../replays/play/display.ts";
import { branch } from "../../replays/session/cursor.ts";
import { SessionEngine } from "../../replays/session/engine.ts";
import { nextRound } from "../../replays/store/club/attempts.ts";
import { challengeOf } from "../../replays/store/club/challenges.ts";
import { openDatabase } from "../lookup/database.ts";
import { keyHints } from "../terminal/menu.ts";
import { spaced } from "../terminal/prompt.ts";
import { Screen } from "../terminal/screen.ts";
import { extrasOf } from "./catalog.ts";
import type { EndAction, EndedGame, NextGame } from "./loop.ts";
import { challengeRound } from "./stored.ts";

/** A key of the end screen. */
interface Offer {
  key: string;
  label: string;
  action: EndAction;
}

/** How long the keys wait to be offered, so that the game's last presses cannot be taken for them. */
const SETTLE_MS = 250;
/** A key that is held down comes again within this time. */
const REPEAT_MS = 120;

/** Returns what the player chooses, or nothing if they leave. */
export async function showEndScreen(ended: EndedGame): Promise<EndAction | undefined> {
  const offers: Offer[] = [
    ...await playAgainOffer(ended),
    { key: "w", label: "watch", action: "watch" },
    ...await raceOffer(ended),
  ];
  return (await choose(ended, offers))?.action;
}

/** The same kind of game once more. For a challenge that is the next round, if one is left. */
async function playAgainOffer({ session, flags, lineup, latest }: EndedGame): Promise<Offer[]> {
  const { game, log } = session, current = latest ?? game;
  const offer = (label: string, action: EndAction): Offer[] => [{ key: "r", label, action }];
  const playing = (session: SessionEngine): NextGame => ({ session, flags, lineup, latest });
  if (log.parent !== null) {
    return offer("try again", () => playing(branch(game, log, log.parentStep!, lineup.who)));
  }
  using db = flags.record ? await openDatabase(flags, "read") : undefined;
  const challenge = db && challengeOf(db, log.id);
  if (!challenge) {
    const header = { ...lineup.who, options: log.options, seed: flags.seed };
    return offer("play again", () => playing(new SessionEngine(current, header)));
  }
  const player = { name: log.player, city: log.city! };
  if (!nextRound(db, challenge, player)) return [];
  return offer("next round", () => challengeRound(current, flags, challenge, player));
}

/** After a race, the next ghost is the better of the two sessions that raced. */
async function raceOffer({ session, flags, lineup, latest, ghost }: EndedGame): Promise<Offer[]> {
  const { game, log } = session, { race } = await extrasOf(game);
  if (!race) return [];
  const isBeaten = !ghost || (ghost.score ?? 0) < log.score!;
  return [{
    key: "g",
    label: isBeaten ? "race this flight" : "race the ghost again",
    action: () => ({ ...race(game, isBeaten ? log : ghost, flags, lineup, log.options), latest }),
  }];
}

/** Waits for an offer's key. Space and Enter do nothing, since games end with those held down. */
async function choose(
  { frame, lines, flags }: EndedGame,
  offers: Offer[],
): Promise<Offer | undefined> {
  using screen = new Screen();
  const leave = { key: "q", label: flags.user ? "back" : "quit" };
  const settled = performance.now() + SETTLE_MS;
  /** The latest key, and the offer that it takes if it does not come again. */
  let last = { name: "", at: 0 }, pending: Offer | typeof leave | undefined;
  while (true) {
    const waits = performance.now() < settled;
    screen.show(picture(screen, frame, lines, waits ? [] : [...offers, leave]));
    const event = await screen.events.next(
      waits ? settled : pending ? last.at + REPEAT_MS : Infinity,
    );
    if (leaves(event) || event?.name === "escape") return;
    if (!event && pending) return offers.find((offer) => offer === pending);
    if (!event?.key) continue;
    const repeats = event.name === last.name && event.at - last.at < 2 * REPEAT_MS;
    const pressed = [...offers, leave].find(({ key }) => key === event.name);
    pending = repeats || event.at < settled ? undefined : pressed ?? pending;
    last = event;
  }
}

/** In a short window, the top of the frame gives way. */
function picture(
  { columns, rows }: Screen,
  frame: Frame,
  lines: string[],
  keys: Pick<Offer, "key" | "label">[],
): Frame {
  const hints = keys.length ? keyHints(keys, columns) : [""];
  const foot = [...lines.flatMap((line) => wrap(line, columns)), ...hints];
  return [...spaced(frame, rows - foot.length), ...foot].slice(-rows);
}
