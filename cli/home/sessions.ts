// The home screen's pages for continuing, watching and racing stored sessions.

import { withErrorPlace } from "../../games/core/errors.ts";
import { wrap } from "../../games/core/frame.ts";
import { endingText, type Game, gameWithRules, titleOf } from "../../games/core/game.ts";
import { formatCount } from "../../replays/reports/numbers.ts";
import { localTime } from "../../replays/reports/times.ts";
import { escapeControls } from "../../replays/screen/escape.ts";
import { Cursor } from "../../replays/session/cursor.ts";
import { findGame } from "../../replays/session/find-game.ts";
import { verdictOf, versus } from "../../replays/session/seats.ts";
import { requireVerified } from "../../replays/session/verify.ts";
import { challengeOf } from "../../replays/store/club/challenges.ts";
import { Database } from "../../replays/store/db/database.ts";
import { giveUp, giveUpWarning } from "../../replays/store/sessions/give-up.ts";
import { findSession, type StoredSummary } from "../../replays/store/sessions/sessions.ts";
import { statusOf } from "../../replays/store/sessions/status.ts";
import { seatPlayedBy, unfinishedOf } from "../../replays/store/sessions/unfinished.ts";
import { latestWatchable } from "../../replays/store/sessions/watchable.ts";
import { playWithEndScreen } from "../play/loop.ts";
import { firstGame } from "../play/start.ts";
import { storedGame } from "../play/stored.ts";
import { takeOver, watch } from "../play/watch.ts";
import type { Item } from "../terminal/menu.ts";
import { info } from "../terminal/questions.ts";
import { table } from "../terminal/table.ts";
import { type Action, type HomeContext, pageHeader } from "./context.ts";

const MAX_REPLAYS = 100;

type SessionWithGame = { session: StoredSummary; game: Game };

/** Pairs each session with its game, and drops the sessions whose game is not loaded. */
function withGames(home: HomeContext, sessions: StoredSummary[]): SessionWithGame[] {
  return sessions.flatMap((session) => {
    const game = findGame(session, [...home.gameModules.keys()]);
    return game ? { session, game } : [];
  });
}

function ago(ms: number): string {
  const minutes = Math.floor((Date.now() - ms) / 60_000);
  if (minutes < 0 || minutes >= 24 * 60) return localTime(ms).slice(0, 10);
  if (minutes >= 60) return `${formatCount(Math.floor(minutes / 60), "hour")} ago`;
  return minutes ? `${formatCount(minutes, "minute")} ago` : "just now";
}

/** Returns the "Continue" item, or no item if the player has no unfinished game. */
export function continueItem(home: HomeContext, db: Database): Item<Action>[] {
  const items = withGames(home, unfinishedOf(db, home.player ?? home.who.player))
    .map((unfinished) => unfinishedItem(home, db, unfinished));
  if (items.length === 0) return [];
  const [first, ...others] = items;
  const item = { key: "c", label: "Continue" };
  if (others.length === 0) {
    return [{ ...first, ...item, detail: `${first.label}, ${first.detail}` }];
  }
  async function value(): Promise<void> {
    const action = await home.choose({ header: pageHeader("CONTINUE"), items });
    await action?.();
  }
  return [{ ...item, detail: `${first.label}, and ${others.length} more`, value }];
}

/** Returns the item for an unfinished session. Enter continues it, and `x` gives up a left one. */
function unfinishedItem(
  home: HomeContext,
  db: Database,
  unfinished: SessionWithGame,
): Item<Action> {
  const { game, session } = unfinished;
  const isPlaying = statusOf(db, session) === "playing";
  const when = isPlaying ? "being played elsewhere" : `begun ${ago(session.startedMs)}`;
  const challenge = challengeOf(db, session.id);
  return {
    label: titleOf(game),
    detail: `${formatCount(session.steps, "step")} in, ${when}${
      challenge ? ` (${challenge.name})` : ""
    }`,
    enterLabel: "continue",
    value: async () =>
      await playWithEndScreen(await storedGame(game, home.releaseScreen(game), session.id)),
    secondary: isPlaying
      ? undefined
      : { key: "x", label: "give it up", value: () => askToGiveUp(home, unfinished) },
  };
}

async function askToGiveUp(home: HomeContext, { game, session }: SessionWithGame): Promise<void> {
  const question = `Give up ${titleOf(game)}, begun ${ago(session.startedMs)}? ` +
    home.read((db) => giveUpWarning(db, session));
  const isSure = await home.choose({
    header: pageHeader("GIVE UP", ...wrap(escapeControls(question), home.screen.columns)),
    items: [
      { key: "n", label: "No, keep it", value: false },
      { key: "y", label: "Yes, give it up", value: true },
    ],
  });
  if (!isSure) return;
  using db = new Database(home.path, "write");
  giveUp(db, game, session.id, seatPlayedBy(session, home.player ?? home.who.player)!);
  home.notice = info("You have given that game up.");
}

export function replaysItem(home: HomeContext, db: Database): Item<Action> {
  const recent = (db: Database): SessionWithGame[] =>
    withGames(home, latestWatchable(db, home.player, MAX_REPLAYS));
  const [latest] = recent(db);
  const value = (): Promise<void> =>
    home.browse(() => {
      const games = home.read(recent);
      if (games.length === 0) {
        return {
          header: pageHeader("REPLAYS", "Every game that you finish is kept here."),
          items: [],
        };
      }
      const [headings, ...rows] = table(
        ["Game", "Player", "Result", ">Score", "When"],
        games.map(({ game, session }) => [
          titleOf(game),
          session.seats ? versus(session.seats) : session.player,
          verdictOf(session) ?? endingText(game, session.ending!),
          session.seats ? null : session.score,
          ago(session.startedMs),
        ]),
        home.screen.columns - 3,
      );
      return {
        header: [...pageHeader("REPLAYS"), `  ${headings}`],
        items: games.map(({ game, session }, i) => sessionItem(home, game, session.id, rows[i])),
      };
    });
  const detail = latest && `${titleOf(latest.game)}, ${ago(latest.session.startedMs)}`;
  return { key: "r", label: "Replays", detail, value };
}

/**
 * Returns the item for a finished session. Enter watches it, and `g` races it in a game with races.
 */
export function sessionItem(
  home: HomeContext,
  game: Game,
  id: string,
  label: string,
): Item<Action> {
  async function replay(): Promise<void> {
    const log = home.read((db) => findSession(db, id));
    const played = gameWithRules(game, log.rules);
    withErrorPlace("it does not verify", () => requireVerified(played, log));
    const cursor = new Cursor(played, log);
    const { takesOver, side } = await watch(cursor, {}, home.screen);
    if (takesOver) await playWithEndScreen(await takeOver(cursor, home.releaseScreen(game), side));
  }
  const { race, newGame } = home.extras.get(game) ?? {};
  async function raceIt(): Promise<void> {
    const flags = { ...home.releaseScreen(game), ghost: id };
    await playWithEndScreen(await firstGame(game, flags, (lineup) => newGame!(flags, lineup)));
  }
  const secondary = race && { key: "g", label: "race it", value: raceIt };
  return { label, enterLabel: "watch", value: replay, secondary };
}
