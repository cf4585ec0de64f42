// One browser's game of a watched module. The server runs every step, even in real time, so that a
// save needs no new script in the page.

import * as v from "valibot";
import type { Problem } from "../../../../bench/watch/problem.ts";
import type { WatchRecorder } from "../../../../bench/watch/recorder.ts";
import { type Version, WatchedGame } from "../../../../bench/watch/watched-game.ts";
import { builtInBots } from "../../../../games/core/bot.ts";
import { hasSeats } from "../../../../games/core/game.ts";
import { BotDriver } from "../../../../replays/play/bot.ts";
import { DEFAULT_MAX_STEPS } from "../../../../replays/play/defaults.ts";
import type { Driver } from "../../../../replays/play/driver.ts";
import { playOn } from "../../../../replays/play/loop.ts";
import { defaultOpponent, seatsAgainstBots } from "../../../../replays/play/opponent.ts";
import { endOf, shownAsk } from "../../../../replays/screen/picture.ts";
import type { SessionEngine } from "../../../../replays/session/engine.ts";
import type { Seat } from "../../../../replays/session/header.ts";
import { isDecided, type Log, newLog } from "../../../../replays/session/log.ts";
import { CLOSED } from "../../protocol.ts";
import type { WatchRequest, WatchState } from "../../watch-protocol.ts";
import { listen, send } from "../socket.ts";
import type { WatchedModule } from "./watched-module.ts";

/** How a game is set up, in terms that hold for any version of it. */
export interface Setup {
  player: Seat;
  options(game: Version["game"]): unknown;
  /** The visitor's seat. Bots have the others. If it is absent, the visitor plays every seat. */
  seat?: number;
}

export interface Tab {
  socket: WebSocket;
  narrow: boolean;
  /** Whether it may be shown errors, source and changed values, which can give away secrets. */
  isAuthor: boolean;
}

const REQUEST: v.GenericSchema<unknown, WatchRequest> = v.pipe(
  v.string(),
  v.parseJson(),
  v.variant("kind", [
    v.object({
      kind: v.literal("answer"),
      session: v.string(),
      step: v.number(),
      typed: v.string(),
      ms: v.nullable(v.pipe(v.number(), v.integer(), v.minValue(0), v.maxValue(2 ** 40))),
    }),
    v.object({ kind: v.literal("move"), count: v.pipe(v.number(), v.safeInteger()) }),
    v.object({ kind: v.literal("go") }),
  ]),
);

const HIDDEN_PROBLEM: Problem = {
  message: "The game has met an error, and its author has been shown where.",
  place: [],
};
/** Stops `playOn` at a person's turn. */
const NO_REPLY: Driver = { reply: () => undefined, refused(): void {} };

export class HostedWatch {
  readonly #watched: WatchedGame;
  readonly #tabs = new Set<Tab>();
  #setup!: Setup;
  /** The log to start from, until a version has been able to. */
  #first: ((version: Version) => Log) | undefined;
  /** The module's count of loads when this game last caught up with it. */
  #loads = -1;
  /** Present while bots are playing. */
  #botsTurn: { session: SessionEngine; stop: AbortController } | undefined;
  /** A bot keeps its memory and its generator for as long as the session lasts. */
  readonly #bots = new WeakMap<SessionEngine, Driver>();
  #reported: Problem | undefined;

  /** `report` tells the author's terminal of a crash. */
  constructor(
    readonly module: WatchedModule,
    readonly recorder: WatchRecorder,
    readonly report: (problem: Problem) => void,
  ) {
    this.#watched = new WatchedGame(recorder);
  }

  get isOpen(): boolean {
    return this.#tabs.size > 0;
  }

  /** Sets up a new game, from the answers of `log` if it is given. It starts at the next update. */
  setUp(setup: Setup, log?: Log): void {
    this.#setup = setup;
    this.#first = ({ game, header }) => log ?? newLog(game, header);
    this.#loads = -1;
  }

  connect(tab: Tab): void {
    const { socket } = tab;
    if (socket.readyState !== WebSocket.OPEN) return;
    this.#tabs.add(tab);
    socket.addEventListener("close", () => this.#tabs.delete(tab));
    listen(socket, (data) => {
      const { success, output } = v.safeParse(REQUEST, data);
      if (success) this.#receive(output);
      else socket.close(CLOSED.refused, "The server did not understand this page. Reload it.");
    });
    this.update();
  }

  /** Catches up with the module's latest save, unless no tab is open to show it. */
  update(): void {
    if (!this.isOpen) return;
    if (this.#loads !== this.module.loads) this.#load();
    this.#goOn();
  }

  #load(): void {
    const { game, error, loads } = this.module;
    const watched = this.#watched;
    this.#loads = loads;
    try {
      if (error) throw error;
      const { player, options, seat } = this.#setup;
      const seats = hasSeats(game!) && seat !== undefined
        ? seatsAgainstBots(game!, player, Math.min(seat, game!.seats! - 1))
        : undefined;
      const version = { game: game!, header: { ...player, seats, options: options(game!) } };
      if (this.#first) watched.start(version, this.#first(version));
      else watched.reload(version);
      this.#first = undefined;
    } catch (cause) {
      watched.failed(cause);
      // The module's own errors have been reported already.
      if (error) this.#reported = watched.problem;
    }
  }

  #receive(request: WatchRequest): void {
    const watched = this.#watched;
    let refused: string | undefined;
    if (request.kind === "move") watched.move(request.count);
    else if (request.kind === "go") watched.isPaused = false;
    else {
      const { session } = watched;
      const isCurrent = request.session === session?.id && request.step === session.steps;
      if (!isCurrent || !this.#isAsking()) return;
      try {
        refused = session.answer(request.typed, request.ms)?.refused;
      } catch (error) {
        watched.crashed(error);
      }
      if (session.ask?.kind !== "tick") this.recorder.save();
    }
    this.#goOn(refused);
  }

  #isRunning(): boolean {
    const { session, problem, isPaused } = this.#watched;
    return !!session && !problem && !isPaused && !isDecided(session.log);
  }

  #isAsking(): boolean {
    return this.#isRunning() && this.#watched.isPerson(this.#watched.session!.ask.seat);
  }

  /** Sends the state to every tab, and lets the bots play if it is their turn. */
  #goOn(refused?: string): void {
    this.#broadcast(refused);
    const { session } = this.#watched;
    if (this.#botsTurn?.session === session && this.#isRunning()) return;
    this.#botsTurn?.stop.abort();
    this.#botsTurn = undefined;
    if (this.#isRunning() && !this.#isAsking()) this.#playBots(session!);
  }

  async #playBots(session: SessionEngine): Promise<void> {
    const watched = this.#watched;
    const { game, log } = session;
    const stop = new AbortController();
    try {
      const driver = this.#bots.get(session) ??
        new BotDriver(session, builtInBots(game).get(defaultOpponent(game))!);
      this.#bots.set(session, driver);
      this.#botsTurn = { session, stop };
      const drivers = log.seats!.map((_, seat) => watched.isPerson(seat) ? NO_REPLY : driver);
      const maxSteps = session.steps + DEFAULT_MAX_STEPS;
      await playOn(session, drivers, { signal: stop.signal, maxSteps });
    } catch (error) {
      if (!stop.signal.aborted) watched.crashed(error);
    }
    if (stop.signal.aborted) return;
    this.#botsTurn = undefined;
    this.#broadcast();
  }

  #broadcast(refused?: string): void {
    const watched = this.#watched;
    let states: WatchState[];
    const statesNow = (): WatchState[] => [...this.#tabs].map((tab) => this.#stateFor(tab));
    try {
      states = statesNow();
    } catch (error) {
      watched.crashed(error);
      states = statesNow();
    }
    [...this.#tabs].forEach(({ socket }, i) => send(socket, { ...states[i], refused }));
    if (watched.problem && watched.problem !== this.#reported) this.report(watched.problem);
    this.#reported = watched.problem;
  }

  #stateFor({ narrow, isAuthor }: Tab): WatchState {
    const watched = this.#watched;
    const { session, problem, isPaused, status } = watched;
    const asked = this.#isAsking() ? session : undefined;
    return {
      session: session?.id ?? "",
      ...status,
      news: isAuthor ? status.news : status.news && "The game's author has changed it.",
      picture: {
        frame: watched.frame(narrow),
        wide: narrow ? watched.frame(false) : undefined,
        ask: asked ? shownAsk(asked.ask) : null,
        targets: asked?.game.targets?.(asked.view(watched.side)) ?? [],
      },
      end: session && !problem ? endOf(session) : undefined,
      problem: problem && (isAuthor ? problem : HIDDEN_PROBLEM),
      isPaused,
    };
  }
}
