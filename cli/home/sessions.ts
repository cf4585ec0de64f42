// Stored sessions on the home screen: going on with them, watching them and racing them.

import { at } from "../../games/errors.ts";
import { endingWords, type Game, titleOf, underRules } from "../../games/game.ts";
import { Cursor } from "../../replays/cursor.ts";
import { findGame } from "../../replays/find-game.ts";
import { verdictOf, versus } from "../../replays/seats.ts";
import { Database } from "../../replays/store/database.ts";
import { watchable } from "../../replays/store/recent.ts";
import { findSession, type Listed } from "../../replays/store/sessions.ts";
import { unfinishedOf } from "../../replays/store/unfinished.ts";
import { requireVerified } from "../../replays/verify.ts";
import { counted, localTime } from "../output.ts";
import { playStored } from "../play/go-on.ts";
import { takeOver, watch } from "../play/watch.ts";
import { table } from "../table.ts";
import type { Item } from "../terminal/menu.ts";
import { type Action, headed, type House } from "./house.ts";

const RECENT = 100;

type Known = { session: Listed; game: Game };

/** Those of `sessions` whose games are at hand. */
function known(house: House, sessions: Listed[]): Known[] {
  return sessions.flatMap((session) => {
    const game = findGame(session, [...house.own.keys()]);
    return game ? { session, game } : [];
  });
}

function ago(ms: number): string {
  const minutes = Math.floor((Date.now() - ms) / 60_000);
  if (minutes < 0 || minutes >= 24 * 60) return localTime(ms).slice(0, 10);
  if (minutes >= 60) return `${counted(Math.floor(minutes / 60), "hour")} ago`;
  return minutes ? `${counted(minutes, "minute")} ago` : "just now";
}

/** An item, if the player has a game to go on with. */
export function continueItem(house: House, db: Database): Item<Action>[] {
  const games = known(house, unfinishedOf(db, house.player ?? house.who.player));
  if (games.length === 0) return [];
  const progress = ({ steps, startedMs }: Listed): string =>
    `${counted(steps, "step")} in, begun ${ago(startedMs)}`;
  async function value(): Promise<void> {
    const chosen = games.length === 1 ? games[0] : await house.choose({
      head: headed("CONTINUE"),
      items: games.map((value) => ({
        label: titleOf(value.game),
        detail: progress(value.session),
        verb: "continue",
        value,
      })),
    });
    if (!chosen) return;
    using db = new Database(house.path, "write");
    await playStored(db, chosen.game, house.handOver(chosen.game), chosen.session.id);
  }
  const [{ game, session }, ...others] = games;
  const more = others.length ? `and ${others.length} more` : progress(session);
  return [{ key: "c", label: "Continue", detail: `${titleOf(game)}, ${more}`, value }];
}

export function replaysItem(house: House, db: Database): Item<Action> {
  const recent = (db: Database): Known[] => known(house, watchable(db, house.player, RECENT));
  const [latest] = recent(db);
  const value = (): Promise<void> =>
    house.browse(() => {
      const games = house.read(recent);
      if (games.length === 0) {
        return { head: headed("REPLAYS", "Every game that you finish is kept here."), items: [] };
      }
      const [head, ...rows] = table(
        ["Game", "Player", "Result", ">Score", "When"],
        games.map(({ game, session }) => [
          titleOf(game),
          session.seats ? versus(session.seats) : session.player,
          verdictOf(session) ?? endingWords(game, session.ending!),
          session.seats ? null : session.score,
          ago(session.startedMs),
        ]),
        house.screen.columns - 3,
      );
      return {
        head: [...headed("REPLAYS"), `  ${head}`],
        items: games.map(({ game, session }, i) => sessionItem(house, game, session.id, rows[i])),
      };
    });
  const detail = latest && `${titleOf(latest.game)}, ${ago(latest.session.startedMs)}`;
  return { key: "r", label: "Replays", detail, value };
}

/** A line that stands for a finished session. */
export function sessionItem(house: House, game: Game, id: string, label: string): Item<Action> {
  async function replay(): Promise<void> {
    const log = house.read((db) => findSession(db, id)), played = underRules(game, log.rules);
    at("it does not verify", () => requireVerified(played, log));
    const cursor = new Cursor(played, log);
    const { takesOver, side } = await watch(cursor, {}, house.screen);
    if (takesOver) await takeOver(cursor, house.handOver(game), side);
  }
  async function race(): Promise<void> {
    await (await import("../flappy/command.ts")).run({ ...house.handOver(), ghost: id });
  }
  const also = game.id === "flappy" ? { key: "g", label: "race it", value: race } : undefined;
  return { label, verb: "watch", value: replay, also };
}
