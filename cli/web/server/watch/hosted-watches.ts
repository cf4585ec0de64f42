// The games that browsers are playing under `serve --watch`: one for each browser and module.

import type { Problem } from "../../../../bench/watch/problem.ts";
import { WatchRecorder } from "../../../../bench/watch/recorder.ts";
import type { Game } from "../../../../games/core/game.ts";
import { changedOptions, presetOptions } from "../../../../games/core/options.ts";
import { isDecided, type Log } from "../../../../replays/session/log.ts";
import type { Database } from "../../../../replays/store/db/database.ts";
import type { SocketQuery } from "../../protocol.ts";
import { playingAs, type Visitor } from "../../visitor.ts";
import { newSession } from "../choose-session.ts";
import { DisconnectError } from "../socket.ts";
import { HostedWatch, type Setup, type Tab } from "./hosted-watch.ts";
import type { WatchedModule } from "./watched-module.ts";

/** Each open game is played again at every save, so there cannot be many. */
const MAX_GAMES = 50;

export class HostedWatches implements Disposable {
  /** The least recently opened game is first. */
  readonly #games = new Map<string, HostedWatch>();

  constructor(readonly db: Database, readonly report: (problem: Problem) => void) {}

  /** Connects a tab to its browser's game, which is a new one if `query` asks for that. */
  connect(module: WatchedModule, visitor: Visitor, query: Partial<SocketQuery>, tab: Tab): void {
    const key = `${visitor.guest} ${module.path}`;
    const known = this.#games.get(key);
    const game = module.game!;
    const wantsNew = [query.new, query.preset, query.with, query.from].some((v) => v !== undefined);
    const branch = query.from === undefined
      ? undefined
      : newSession(this.db, game, visitor, query).log;
    const hosted = known ?? this.#create(module, visitor);
    if (wantsNew || !known) {
      const stored = wantsNew ? undefined : hosted.recorder.latest(game);
      // After a restart, a page that was open gets its game back even if that has ended.
      const log = stored && (query.again || !isDecided(stored)) ? stored : branch;
      const player = playingAs(visitor);
      hosted.setUp({ player, ...log ? setupOf(game, log) : setupFor(query) }, log);
    }
    this.#games.delete(key);
    this.#games.set(key, hosted);
    hosted.connect(tab);
  }

  /** Brings every open game up to date with its module. */
  update(): void {
    for (const hosted of this.#games.values()) hosted.update();
  }

  [Symbol.dispose](): void {
    using cleanup = new DisposableStack();
    for (const key of this.#games.keys()) cleanup.defer(() => this.#close(key));
  }

  #create(module: WatchedModule, { guest }: Visitor): HostedWatch {
    if (this.#games.size >= MAX_GAMES) {
      const [idle] = [...this.#games].find(([, { isOpen }]) => !isOpen) ?? [];
      if (!idle) throw new DisconnectError("Too many people are playing. Try again later.");
      this.#close(idle);
    }
    return new HostedWatch(module, new WatchRecorder(this.db, guest), this.report);
  }

  #close(key: string): void {
    using recorder = this.#games.get(key)!.recorder;
    this.#games.delete(key);
    recorder.finish();
  }
}

/** Unless the visitor asks for a person as their opponent, they play against bots. */
function setupFor({ preset, with: opponent = "bot" }: Partial<SocketQuery>): Omit<Setup, "player"> {
  return {
    options: (game) => presetOptions(game, preset) ?? {},
    seat: opponent === "bot" ? 0 : undefined,
  };
}

function setupOf(game: Game, { options, seats = [] }: Log): Omit<Setup, "player"> {
  const changed = changedOptions(game, options);
  const hasBots = seats.some(({ origin }) => origin === "bot");
  const seat = hasBots ? seats.findIndex(({ origin }) => origin === "live") : undefined;
  return { options: () => changed, seat };
}
