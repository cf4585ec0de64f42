// Renders the page or file at a route. Both the server and the static site use this.

import { hasSeats } from "../../games/core/game.ts";
import { writeRecording } from "../../replays/formats/recording.ts";
import {
  type Board,
  boardOf,
  boardPieces,
  challengeBoard,
  columnsOf,
  PIECE_ROWS,
  ratingBoard,
} from "../../replays/reports/board.ts";
import { contestBoard, contestSeasonBoard } from "../../replays/reports/contest.ts";
import type { Summary } from "../../replays/session/log.ts";
import { highScoreBatches } from "../../replays/store/boards/score-batches.ts";
import {
  type Challenge,
  findChallenge,
  findPastDaily,
} from "../../replays/store/club/challenges.ts";
import { loadSession } from "../../replays/store/sessions/sessions.ts";
import { summaryByPrefix } from "../../replays/store/sessions/watchable.ts";
import { cachedResults } from "./contest-results.ts";
import { HttpError } from "./errors.ts";
import { loginPage, playerPage } from "./pages/account.tsx";
import {
  challengePage,
  challengesPage,
  isShown,
  seasonBoard,
  shownContests,
} from "./pages/challenges.tsx";
import { contestPage } from "./pages/contest.tsx";
import { entrantPage } from "./pages/entrant.tsx";
import { errorPage } from "./pages/error.tsx";
import { readFilter } from "./pages/filters.tsx";
import { homePage } from "./pages/home.tsx";
import { type Content, page, type PageContext } from "./pages/layout.tsx";
import { lobbyPage } from "./pages/lobby.tsx";
import { playPage, standingText } from "./pages/play.tsx";
import { scoresPage } from "./pages/scores.tsx";
import { NO_SESSION, sessionFrames, sessionPage } from "./pages/session.tsx";
import { sessionsPage } from "./pages/sessions.tsx";
import { statsPage } from "./pages/stats.tsx";
import { withPublicError } from "./public-error.ts";
import type { GameEntry } from "./registry.ts";
import { visibilityOfStored } from "./secrets.ts";

export interface PageResponse {
  status: number;
  type: string;
  /** A download comes in pieces, which are made as they are read, and can be read only once. */
  body: string | Iterable<string>;
}

const NO_PAGE = "There is no page at this address.";
/** Matches a route such as `scores/fury.best.csv`: section, name, variant and format. */
const ROUTE = /^(\w*)(?:\/([^/.]+))?(?:\.(best|bots))?(?:\.(csv|json))?$/;
/** Matches the route of an entrant's page: the contest and the entry. */
const ENTRANT_ROUTE = /^challenges\/([^/.]+)\/([^/]+)$/;

export async function renderRoute(context: PageContext): Promise<PageResponse & { body: string }> {
  const { body, ...response } = (await prepareRoute(context))(context);
  return { ...response, body: typeof body === "string" ? body : [...body].join("") };
}

/**
 * Does the work for a route, and returns a function that puts its content into a visitor's page.
 * Several visitors can thus share content that does not depend on who they are.
 */
export async function prepareRoute(
  context: PageContext,
): Promise<(context: PageContext) => PageResponse> {
  const [, section, name, variant, format] = ROUTE.exec(context.route) ?? [];
  const { standing, frames, recording } = context.query;
  const file = (type: string, body: PageResponse["body"]) => (): PageResponse => ({
    status: 200,
    type,
    body,
  });
  try {
    if (format) {
      const { batches, ...board } = boardAt(context, section, name, variant);
      const body = boardPieces(board, format, true, batches);
      return file(format === "csv" ? "text/csv" : "application/json", body);
    }
    if (section === "play" && name && standing !== undefined) {
      return file("text/plain", standingText(context, requireGame(context, name), standing));
    }
    if (section === "sessions" && name && frames !== undefined) {
      const body = await sessionFrames(context, ...requireSession(context, name), frames);
      return file("application/json", body);
    }
    if (section === "sessions" && name && recording !== undefined) {
      return file("application/jsonl", recordingOf(context, ...requireSession(context, name)));
    }
    const content = variant ? undefined : await contentAt(context, section, name);
    if (!content) throw new HttpError(404, NO_PAGE);
    return (context) => htmlResponse(context, content);
  } catch (error) {
    if (!(error instanceof HttpError)) throw error;
    return (context) => errorResponse(context, error);
  }
}

/** A page's components run only now, and may find that its query cannot be used. */
function htmlResponse(context: PageContext, content: Content): PageResponse {
  try {
    const status = context.refusal?.status ?? 200;
    return { status, type: "text/html", body: page(context, content) };
  } catch (error) {
    if (!(error instanceof HttpError)) throw error;
    return errorResponse(context, error);
  }
}

export function errorResponse(
  context: PageContext,
  error: Pick<HttpError, "status" | "message">,
): PageResponse {
  const body = page(context, errorPage(context, error));
  return { status: error.status, type: "text/html", body };
}

function contentAt(
  context: PageContext,
  section: string,
  name: string | undefined,
): Content | Promise<Content> | undefined {
  const [, contest, entrant] = ENTRANT_ROUTE.exec(context.route) ?? [];
  if (contest) {
    const found = requireChallenge(context, contest);
    return found.bots ? entrantPage(context, found, entrant) : undefined;
  }
  switch (name === undefined ? section : `${section}/`) {
    case "":
      return homePage(context);
    case "login":
    case "register":
      return loginPage(context);
    case "me":
      return context.visitor?.player
        ? playerPage(context, context.visitor.player)
        : loginPage(context);
    case "lobby":
      return lobbyPage(context);
    case "challenges":
      return challengesPage(context);
    case "challenges/": {
      const challenge = requireChallenge(context, name!);
      return (challenge.bots ? contestPage : challengePage)(context, challenge);
    }
    case "play/":
      return playPage(context, requireGame(context, name!));
    case "scores/":
      return scoresPage(context, requireGame(context, name!));
    case "stats/":
      return statsPage(context, requireGame(context, name!).game);
    case "sessions":
      return context.visitor && sessionsPage(context);
    case "sessions/":
      return sessionPage(context, ...requireSession(context, name!));
  }
}

/** Returns a board to download. A list of every session has `batches` in place of its rows. */
function boardAt(
  context: PageContext,
  section: string,
  name: string | undefined,
  variant: string | undefined,
): Board<object> & { batches?: Iterable<object[]> } {
  const { db } = context;
  if (section === "scores" && name && variant !== "bots") {
    const best = variant === "best";
    const { game } = requireGame(context, name);
    const query = { ...readFilter(context), best };
    if (hasSeats(game)) return ratingBoard(db, game, query);
    if (best || game.league) return boardOf(db, game, query);
    const { kinds, batches } = highScoreBatches(db, game.id, query, PIECE_ROWS);
    return { rows: [], columns: columnsOf(game, query, kinds), batches };
  }
  if (section === "challenges" && !name && variant === "bots") {
    const contests = shownContests(context).reverse();
    return contestSeasonBoard(contests, contests.map((contest) => cachedResults(db, contest)));
  }
  if (section !== "challenges" || variant) throw new HttpError(404, NO_PAGE);
  if (!name) return seasonBoard(context);
  const challenge = requireChallenge(context, name);
  return challenge.bots
    ? contestBoard(cachedResults(db, challenge))
    : challengeBoard(db, [challenge]);
}

/** Returns a session's recording, unless it holds a secret. It need not verify, or even begin. */
function recordingOf({ db }: PageContext, entry: GameEntry, session: Summary): Iterable<string> {
  const visibility = visibilityOfStored(db, entry.game, session);
  if (visibility.kind === "hidden") throw new HttpError(403, visibility.reason);
  if (visibility.kind === "sealed") {
    throw new HttpError(403, "This game can be downloaded only once it has ended.");
  }
  const log = loadSession(db, session.id);
  if (!log) throw new HttpError(404, NO_SESSION);
  return writeRecording(withPublicError(log, entry.runsInBrowser));
}

function requireGame({ games }: PageContext, id: string): GameEntry {
  const found = games.find(({ game }) => game.id === id.toLowerCase());
  if (found) return found;
  const message = `This server has no game called "${id}". Its organiser can add one with --game.`;
  throw new HttpError(404, message);
}

function requireChallenge(context: PageContext, name: string): Challenge {
  const { db, games } = context;
  const offered = games.map(({ game }) => game);
  const found = findChallenge(db, name, offered) ?? findPastDaily(db, name, offered);
  if (found && isShown(context, found)) return found;
  throw new HttpError(404, `There is no challenge called "${name}".`);
}

function requireSession(context: PageContext, id: string): [GameEntry, Summary] {
  // `last` and short id prefixes are for the command line only.
  const start = id.trim().toLowerCase();
  const session = start.length < 8 ? undefined : summaryByPrefix(context.db, start);
  if (!session) throw new HttpError(404, NO_SESSION);
  return [requireGame(context, session.game), session];
}
