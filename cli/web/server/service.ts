// Puts together all the parts of the server that need the database.

import { hasSeats } from "../../../games/core/game.ts";
import type { Database } from "../../../replays/store/db/database.ts";
import { newHolder } from "../../../replays/store/sessions/holders.ts";
import { SessionLock } from "../../../replays/store/sessions/locks.ts";
import { deleteUnplayed, unrankUnplayedMatches } from "../../../replays/store/sessions/tidy.ts";
import { type AppOptions, buildApp } from "./app.ts";
import { BotPool } from "./bots.ts";
import { Checkpointer } from "./checkpointer.ts";
import { HostedGames } from "./hosted-games.ts";
import type { Bindings } from "./http.ts";
import { Lobby } from "./lobby.ts";
import { watchOtherServers } from "./other-servers.ts";
import { PageWorker } from "./pages.ts";
import { Saver, stopRetrying } from "./saver.ts";
import { TimedShots } from "./timed-shots.ts";

export interface ServiceSettings extends Omit<AppOptions, "db" | "pages" | "games" | "lobby"> {
  /** The time limit for a turn in a match between people. */
  turnMs: number;
  /** Tells the organiser of something that they should put right. */
  warn(message: string): void;
  /** Tells the organiser of something that needs no action. */
  note(message: string): void;
  /** Returns the command that replays a session, for the report of a crash. */
  replayCommand?: (id: string) => string;
}

export interface Service extends AsyncDisposable {
  fetch(request: Request, bindings: Bindings): Response | Promise<Response>;
  /** Resolves once pages can be served without a wait. */
  ready: Promise<unknown>;
  /** Resolves if the database file is moved, deleted or replaced. */
  gone: Promise<void>;
}

const DAY_MS = 86_400_000;
/** The longest that a write without retries may block the event loop. */
const BUSY_TIMEOUT_MS = 50;
/** It stays the same when the database is opened again, so the server knows its own old locks. */
const HOLDER = newHolder("server");

/** Starts serving `db`, and closes it when the service is disposed of or fails to start. */
export function startService(db: Database, settings: ServiceSettings): Service {
  const { registry, turnMs, reportError, warn } = settings;
  using parts = new DisposableStack();
  parts.use(db);
  deleteUnplayed(db, Date.now() - DAY_MS);
  for (const { game } of registry.games) if (hasSeats(game)) unrankUnplayedMatches(db, game);
  db.avoidBlocking(BUSY_TIMEOUT_MS);
  parts.use(new Checkpointer(db.path));
  parts.use(watchOtherServers(db, HOLDER, warn));
  const lock = parts.use(new SessionLock(db, HOLDER));
  lock.releaseAll();
  const pages = parts.use(
    new PageWorker({
      db: db.path,
      site: registry.site,
      games: registry.games.map(({ name, runsInBrowser }) => ({ name, runsInBrowser })),
    }),
  );
  const games = new HostedGames({
    db,
    saver: new Saver(lock),
    bots: parts.use(new BotPool()),
    timedShots: new TimedShots(),
    turnMs,
    reportError,
    replayCommand: settings.replayCommand,
  });
  const lobby = new Lobby(games, pages);
  const { fetch } = buildApp({ ...settings, db, pages, games, lobby });
  const started = parts.move();
  return {
    fetch,
    ready: pages.ready,
    gone: db.gone,
    async [Symbol.asyncDispose](): Promise<void> {
      using _parts = started;
      stopRetrying(db);
      lobby[Symbol.dispose]();
      await games[Symbol.asyncDispose]();
    },
  };
}
