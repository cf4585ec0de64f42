// The open challenges on the home screen.

import { type Game, hasSeats, titleOf } from "../../games/core/game.ts";
import { localTime } from "../../replays/reports/times.ts";
import { playerKey } from "../../replays/session/names.ts";
import { challengeTable, nextRound } from "../../replays/store/club/attempts.ts";
import { type Challenge, dailyOf, listChallenges } from "../../replays/store/club/challenges.ts";
import type { Database } from "../../replays/store/db/database.ts";
import { playWithEndScreen } from "../play/loop.ts";
import { challengeRound } from "../play/stored.ts";
import type { Item } from "../terminal/menu.ts";
import { info } from "../terminal/questions.ts";
import { truncate } from "../terminal/table.ts";
import { askForPlayer } from "./choose-player.ts";
import { type Action, type HomeContext, pageHeader } from "./context.ts";

/** A long name is cut to this, to leave room for the deadline after it. */
const LEADER_COLUMNS = 16;

type OpenChallenge = { challenge: Challenge; game: Game };

export function challengeTitle({ daily, name }: Challenge, game: Game): string {
  return daily ? `Today's ${titleOf(game).replace(/^The /, "")}` : `${name} (${titleOf(game)})`;
}

/** Returns the open challenges: each solo game's daily challenge, and then the organiser's. */
function openChallenges(home: HomeContext, db: Database): OpenChallenge[] {
  const solo = home.games.filter((game) => !hasSeats(game));
  const organised = listChallenges(db).filter(({ daily, bots }) => !daily && !bots);
  return [
    ...solo.map((game) => ({ challenge: dailyOf(db, game), game })),
    ...organised.flatMap((challenge) =>
      solo.filter(({ id }) => id === challenge.game).map((game) => ({ challenge, game }))
    ),
  ].filter(({ challenge }) => challenge.open);
}

export function challengesItem(home: HomeContext, db: Database): Item<Action> {
  const { player } = home;
  const open = openChallenges(home, db);
  const playable = open.filter(({ challenge }) => !player || nextRound(db, challenge, player));
  const value = (): Promise<void> =>
    home.browse(() => ({
      header: pageHeader("CHALLENGES", "Everyone gets the same game, and one try at it."),
      items: home.read((db) => openChallenges(home, db).map((open) => itemOf(home, db, open))),
    }));
  const detail = playable.length
    ? `${playable.length} to play`
    : "All played. There are new ones tomorrow";
  return { key: "t", label: "Today's challenges", detail, value };
}

function itemOf(home: HomeContext, db: Database, open: OpenChallenge): Item<Action> {
  const { player } = home;
  const { challenge, game } = open;
  const { rounds, daily, closesMs } = challenge;
  const label = challengeTitle(challenge, game);
  const totals = challengeTable(db, [challenge]);
  const next = player ? nextRound(db, challenge, player) : { round: 1, session: null };
  if (!next) {
    const { score, rank } = totals.find((total) => playerKey(total) === playerKey(player!))!;
    return { label, detail: `You scored ${score}, which is rank ${rank} of ${totals.length}` };
  }
  const detail = [
    rounds > 1 && `round ${next.round} of ${rounds}`,
    totals[0]?.rounds &&
    `${truncate(totals[0].name, LEADER_COLUMNS)} leads with ${totals[0].score}`,
    !daily && closesMs && `closes ${localTime(closesMs)}`,
  ].filter(Boolean).join(", ");
  const enterLabel = next.session ? "continue" : "play";
  return { label, detail, enterLabel, value: () => playChallenge(home, open) };
}

async function playChallenge(home: HomeContext, { challenge, game }: OpenChallenge): Promise<void> {
  if (!home.player) {
    home.notice = info("A challenge is for registered players.");
    // Return to the list after the login, since this player may already have used their attempt.
    return askForPlayer(home);
  }
  await playWithEndScreen(
    await challengeRound(game, home.releaseScreen(game), challenge, home.player),
  );
}
