// The screen after a person's game, with the keys to play again, to watch it and to race it.

import { type Frame, wrap } from "../../games/core/frame.ts";
import { branch, Cursor } from "../../replays/session/cursor.ts";
import { leaves } from "../../replays/play/display.ts";
import { SessionEngine } from "../../replays/session/engine.ts";
import { nextRound } from "../../replays/store/club/attempts.ts";
import { challengeOf } from "../../replays/store/club/challenges.ts";
import { SessionLock } from "../../replays/store/sessions/locks.ts";
import type { Flags } from "../flags/parsers.ts";
import { interrupted } from "../process/interrupt.ts";
import { openDatabase } from "../lookup/sessions.ts";
import { keyHints } from "../terminal/menu.ts";
import { spaced } from "../terminal/prompt.ts";
import { Screen } from "../terminal/screen.ts";
import { type Ended, playOnce } from "./play-once.ts";
import { openRound, takeUp } from "./stored.ts";
import type { Lineup } from "./setup.ts";
import { visit } from "./visit.ts";
import { takeOver, watch } from "./watch.ts";

/** What a key does. It gives the end to show next, or nothing if there is none. */
interface Offer {
  key: string;
  label: string;
  run(): Promise<Ended | undefined>;
}

/** How long the keys wait to be offered, so that the game's last presses cannot be taken for them. */
const SETTLE_MS = 250;
/** A key that is held down comes again within this time. */
const REPEAT_MS = 120;

/** Shows one end after another, until the player leaves one or leaves a game unfinished. */
export async function showEnds(first: Ended, flags: Flags, given: Lineup): Promise<void> {
  const { origin, player, city, seats } = given.who;
  const lineup = { each: given.each, who: { origin, player, city, seats } };
  for (let ended: Ended | undefined = first; ended && !interrupted.aborted;) {
    const offers: Offer[] = [
      ...await playAgain({ ...ended, latest: first.latest }, flags, lineup),
      watchIt(ended, flags, lineup),
      ...ended.session.game.id === "flappy" ? [raceIt(ended, flags, lineup)] : [],
    ];
    ended = await (await choose(ended, offers))?.run();
  }
}

/** The same kind of game once more. For an attempt that is the next round, if one is left. */
async function playAgain(ended: Ended, flags: Flags, lineup: Lineup): Promise<Offer[]> {
  const { game, log } = ended.session, { latest = game } = ended;
  const offer = (label: string, run: Offer["run"]): Offer[] => [{ key: "r", label, run }];
  if (log.parent !== null) {
    const retry = (): SessionEngine => branch(game, log, log.parentStep!, lineup.who);
    return offer("try again", () => playOnce(retry(), flags, lineup));
  }
  using db = flags.record === false ? undefined : await openDatabase(flags, "read");
  const challenge = db && challengeOf(db, log.id);
  if (!challenge) {
    const header = { ...lineup.who, options: log.options, seed: flags.seed };
    return offer("play again", () => playOnce(new SessionEngine(latest, header), flags, lineup));
  }
  const player = { name: log.player, city: log.city! };
  if (!nextRound(db, challenge, player)) return [];
  return offer("next round", async () => {
    using db = await openDatabase(flags, "write");
    using lock = new SessionLock(db);
    const session = takeUp(lock, latest, await openRound(db, latest, challenge, player));
    return await playOnce(session, flags, lineup, { lock });
  });
}

function watchIt(ended: Ended, flags: Flags, lineup: Lineup): Offer {
  async function run(): Promise<Ended | undefined> {
    const cursor = new Cursor(ended.session.game, ended.session.log);
    const { takesOver, side } = await watch(cursor, { seat: ended.side });
    if (!takesOver) return ended;
    await takeOver(cursor, flags, side, lineup);
  }
  return { key: "w", label: "watch", run };
}

/** After a race, the ghost is the better of its two flights. */
function raceIt({ session, ghost }: Ended, flags: Flags, lineup: Lineup): Offer {
  const { game, log } = session;
  const isBeaten = !ghost || (ghost.score ?? 0) < log.score!;
  async function run(): Promise<Ended | undefined> {
    const { race } = await import("../flappy/ghost.ts");
    const { session, extras } = race(game, isBeaten ? log : ghost, flags, lineup, log.options);
    return playOnce(session, flags, lineup, extras);
  }
  return { key: "g", label: isBeaten ? "race this flight" : "race the ghost again", run };
}

/** Waits for an offer's key. Space and Enter do nothing, since games end with those held down. */
async function choose({ frame, lines }: Ended, offers: Offer[]): Promise<Offer | undefined> {
  using screen = new Screen();
  const leave = { key: "q", label: visit.who ? "back" : "quit" };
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
