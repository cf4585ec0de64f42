// From a route to a page or a file, for the server and a static site alike.

import { InputError } from "../../games/errors.ts";
import { hasSeats } from "../../games/game.ts";
import { type Challenge, findChallenge } from "../../replays/store/challenges.ts";
import { findSession } from "../../replays/store/sessions.ts";
import { type Board, boardOf, boardText, challengeBoard, ratingBoard } from "../board.ts";
import { loginPage, playerPage } from "./pages/account.tsx";
import { challengePage, challengesPage, seasonBoard } from "./pages/challenges.tsx";
import { filterIn } from "./pages/filters.tsx";
import { homePage } from "./pages/home.tsx";
import { type Content, page, type Place } from "./pages/layout.tsx";
import { lobbyPage } from "./pages/lobby.tsx";
import { playPage, standingIn } from "./pages/play.tsx";
import { scoresPage } from "./pages/scores.tsx";
import { sessionPage } from "./pages/session.tsx";
import { statsPage } from "./pages/stats.tsx";
import { Trouble, troublePage } from "./pages/trouble.tsx";
import type { Shelved } from "./shelf.ts";

export interface Reply {
  status: number;
  type: string;
  body: string;
}

const NO_PAGE = "There is no page at this address.";
/** Such as `scores/fury.best.csv`. */
const ROUTE = /^(\w*)(?:\/([^/.]+))?(\.best)?(?:\.(csv|json))?$/;

export async function replyAt(place: Place): Promise<Reply> {
  const [, section, name, best, format] = ROUTE.exec(place.route) ?? [];
  try {
    if (format) {
      const body = boardText(boardAt(place, section, name, !!best), format, true);
      return { status: 200, type: format === "csv" ? "text/csv" : "application/json", body };
    }
    if (section === "play" && name && place.query.standing !== undefined) {
      const body = standingIn(place, gameCalled(place, name), place.query.standing);
      return { status: 200, type: "text/plain", body };
    }
    const content = best ? undefined : await contentAt(place, section, name);
    if (!content) throw new Trouble(404, NO_PAGE);
    return { status: place.refusal?.status ?? 200, type: "text/html", body: page(place, content) };
  } catch (error) {
    if (error instanceof Trouble) return troubleAt(place, error);
    throw error;
  }
}

export function troubleAt(place: Place, trouble: Pick<Trouble, "status" | "message">): Reply {
  const body = page(place, troublePage(place, trouble));
  return { status: trouble.status, type: "text/html", body };
}

function contentAt(
  place: Place,
  section: string,
  name: string | undefined,
): Content | Promise<Content> | undefined {
  switch (name === undefined ? section : `${section}/`) {
    case "":
      return homePage(place);
    case "login":
    case "register":
      return loginPage(place);
    case "me":
      return place.visitor?.player ? playerPage(place, place.visitor.player) : loginPage(place);
    case "lobby":
      return lobbyPage(place);
    case "challenges":
      return challengesPage(place);
    case "challenges/":
      return challengePage(place, challengeCalled(place, name!));
    case "play/":
      return playPage(place, gameCalled(place, name!));
    case "scores/":
      return scoresPage(place, gameCalled(place, name!));
    case "stats/":
      return statsPage(place, gameCalled(place, name!).game);
    case "sessions/":
      return replayOf(place, name!);
  }
}

function boardAt(
  place: Place,
  section: string,
  name: string | undefined,
  best: boolean,
): Board<object> {
  const { db } = place;
  if (section === "scores" && name) {
    const { game } = gameCalled(place, name);
    return (hasSeats(game) ? ratingBoard : boardOf)(db, game, { ...filterIn(place), best });
  }
  if (section !== "challenges" || best) throw new Trouble(404, NO_PAGE);
  return name ? challengeBoard(db, [challengeCalled(place, name)]) : seasonBoard(place);
}

function gameCalled({ games }: Place, id: string): Shelved {
  const found = games.find(({ game }) => game.id === id.toLowerCase());
  if (found) return found;
  const message = `This server has no game called "${id}". Its organiser can add one with --game.`;
  throw new Trouble(404, message);
}

function challengeCalled({ db, games }: Place, name: string): Challenge {
  const found = findChallenge(db, name, games.map(({ game }) => game));
  if (found) return found;
  throw new Trouble(404, `There is no challenge called "${name}".`);
}

function replayOf(place: Place, id: string): Content {
  try {
    // `last` and short beginnings are for the organiser's own use.
    const log = findSession(place.db, id.length < 8 ? "" : id);
    return sessionPage(place, gameCalled(place, log.game), log);
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    throw new Trouble(404, "No game has that id. It may have been deleted, or the link cut short.");
  }
}
