// The open challenges on the home screen.

import { type Game, hasSeats, titleOf } from "../../games/game.ts";
import { playerKey } from "../../replays/names.ts";
import { challengeTable, nextRound } from "../../replays/store/attempts.ts";
import { type Challenge, dailyOf, listChallenges } from "../../replays/store/challenges.ts";
import { Database } from "../../replays/store/database.ts";
import { localTime } from "../output.ts";
import { openRound, playStored } from "../play/go-on.ts";
import type { Item } from "../terminal/menu.ts";
import { info } from "../terminal/questions.ts";
import { type Action, headed, type House } from "./house.ts";
import { choosePlayer } from "./players.ts";

type Open = { challenge: Challenge; game: Game };

export function challengeTitle({ daily, name }: Challenge, game: Game): string {
  return daily ? `Today's ${titleOf(game).replace(/^The /, "")}` : `${name} (${titleOf(game)})`;
}

/** Today's challenge of each game, and then the organiser's. */
function openChallenges(house: House, db: Database): Open[] {
  const solo = house.games.filter((game) => !hasSeats(game));
  const set = listChallenges(db).filter(({ daily }) => !daily);
  return [
    ...solo.map((game) => ({ challenge: dailyOf(db, game), game })),
    ...set.flatMap((challenge) =>
      solo.filter(({ id }) => id === challenge.game).map((game) => ({ challenge, game }))
    ),
  ].filter(({ challenge }) => challenge.open);
}

export function challengesItem(house: House, db: Database): Item<Action> {
  const { player } = house, open = openChallenges(house, db);
  const left = open.filter(({ challenge }) => !player || nextRound(db, challenge, player));
  const value = (): Promise<void> =>
    house.browse(() => ({
      head: headed("CHALLENGES", "Everyone gets the same game, and one try at it."),
      items: house.read((db) => openChallenges(house, db).map((open) => itemOf(house, db, open))),
    }));
  const detail = left.length ? `${left.length} to play` : "All played. There are new ones tomorrow";
  return { key: "t", label: "Today's challenges", detail, value };
}

function itemOf(house: House, db: Database, open: Open): Item<Action> {
  const { player } = house, { challenge, game } = open, { rounds, daily, closesMs } = challenge;
  const label = challengeTitle(challenge, game), totals = challengeTable(db, [challenge]);
  const next = player ? nextRound(db, challenge, player) : { round: 1, session: null };
  if (!next) {
    const { score, rank } = totals.find((total) => playerKey(total) === playerKey(player!))!;
    return { label, detail: `You scored ${score}, which is rank ${rank} of ${totals.length}` };
  }
  const detail = [
    rounds > 1 && `round ${next.round} of ${rounds}`,
    totals[0]?.rounds && `${totals[0].name} leads with ${totals[0].score}`,
    !daily && closesMs && `closes ${localTime(closesMs)}`,
  ].filter(Boolean).join(", ");
  const verb = next.session ? "continue" : "play";
  return { label, detail, verb, value: () => attempt(house, open) };
}

async function attempt(house: House, { challenge, game }: Open): Promise<void> {
  if (!house.player) {
    house.notice = info("A challenge is for registered players.");
    // The list comes back first, since there is only one try and it may have been had.
    return choosePlayer(house);
  }
  using db = new Database(house.path, "write");
  const session = await openRound(db, game, challenge, house.player);
  await playStored(db, game, house.handOver(game), session);
}
