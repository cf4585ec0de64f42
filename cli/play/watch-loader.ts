// Loads each version of a game for `play --watch`, and sets it up as the flags ask.

import { existsSync } from "node:fs";
import { MODULE, requireModule } from "../../bench/load-game.ts";
import { ModuleWatcher } from "../../bench/watch/module-watcher.ts";
import type { Version, WatchedGame } from "../../bench/watch/watched-game.ts";
import { InputError, quote } from "../../games/core/errors.ts";
import { type Game, hasSeats } from "../../games/core/game.ts";
import { changedOptions } from "../../games/core/options.ts";
import { assignAll } from "../../games/core/set-options.ts";
import type { Script } from "../../replays/formats/script.ts";
import type { Driver } from "../../replays/play/driver.ts";
import { playOn } from "../../replays/play/loop.ts";
import { ScriptDriver, ScriptError } from "../../replays/play/script.ts";
import { crashedSession } from "../../replays/session/crash.ts";
import { SessionEngine } from "../../replays/session/engine.ts";
import { type Log, newLog } from "../../replays/session/log.ts";
import { requireSeats } from "../flags/parsers.ts";
import { withSettings } from "../lookup/games.ts";
import { interrupted } from "../process/interrupt.ts";
import type { PlayFlags } from "./flags.ts";
import { newLineup } from "./seat-assigner.ts";
import { choosePlayer, type Lineup, openScript, scriptsOf } from "./setup.ts";

export class WatchLoader implements Disposable {
  /** Who plays the latest version that could be set up. */
  lineup!: Lineup;
  readonly #watcher: ModuleWatcher;
  /** Absent while the latest save cannot be loaded. */
  #version: Version | undefined;
  #hasStarted = false;
  /** The options that `--continue` found, where they differ from the defaults. */
  #storedOptions: unknown = {};
  /** The script's `@set` lines. */
  #assignments: Script["assignments"] = [];
  /** Set while the script ends in a crash, to the number of answers that it has given. */
  #crashedAt: number | undefined;

  constructor(
    path: string,
    readonly flags: PlayFlags,
    readonly watched: WatchedGame,
    onSave: () => void,
  ) {
    if (!MODULE.test(path)) {
      throw new InputError(`--watch needs a game's module, such as game.ts, not ${quote(path)}`);
    }
    requireModule(path);
    if (flags.script === "-") throw new InputError("--watch needs --script to name a file");
    const seated = (flags.seat ?? []).map((seat) => seat.replace(/^.*?=\s*/, ""));
    const others = [flags.script ?? [], flags.bot ?? [], seated].flat().filter(existsSync);
    this.#watcher = new ModuleWatcher(path, onSave, others);
  }

  /**
   * Loads the game, and shows any failure as its problem. With `isFirst`, a mistake in the flags is
   * thrown instead, since no save can mend it.
   */
  async load(isFirst = false): Promise<void> {
    const { watched } = this;
    // The edit may hang the process as it loads.
    watched.recorder?.save();
    let game: Game | undefined;
    this.#version = undefined;
    try {
      game = await this.#watcher.load();
      const isScriptUnfinished = this.#crashedAt === watched.status.step;
      if (!this.#hasStarted || isScriptUnfinished) return await this.#start(game);
      this.#crashedAt = undefined;
      watched.reload(await this.#setUp(game));
    } catch (error) {
      if (!(error instanceof InputError) || (isFirst && game)) throw error;
      watched.failed(error);
    }
  }

  /** Starts a game with no answers, unless the latest save cannot be loaded. */
  newGame(): void {
    const version = this.#version;
    if (!version) return;
    this.watched.start(version, this.#newLog(version));
    this.#hasStarted = true;
    this.#crashedAt = undefined;
  }

  [Symbol.dispose](): void {
    this.#watcher[Symbol.dispose]();
  }

  /** Starts the first game, from the answers of `--continue` or `--script` if either is given. */
  async #start(game: Game): Promise<void> {
    const { flags, watched } = this;
    const stored = flags.continue ? watched.recorder!.latest(game) : undefined;
    if (flags.continue && !stored) {
      throw new InputError(`you have played no game of ${game.id} under --watch to continue`);
    }
    if (stored) this.#storedOptions = changedOptions(game, stored.options);
    const script = flags.script === undefined ? undefined : await openScript(flags.script);
    if (script?.game !== undefined && script.game !== game.id) {
      const games = `${quote(script.game)}, not for ${game.id}`;
      throw new InputError(`${script.name}: it is a script for ${games}`);
    }
    this.#assignments = script?.assignments ?? [];
    const version = await this.#setUp(game);
    const log = stored ?? this.#newLog(version, script);
    const { played, misfit } = script ? await playScript(game, log, script) : { played: log };
    watched.start(version, played);
    if (misfit) watched.failed(misfit);
    this.#hasStarted = !misfit;
    this.#crashedAt = script && watched.problem ? watched.status.step : undefined;
  }

  async #setUp(game: Game): Promise<Version> {
    // A script only gives the first answers, and nobody logs in to a game that cannot rank.
    const flags = { ...this.flags, script: undefined, asGuest: true };
    if (flags.seat) requireSeats(game);
    const lineup = (await (hasSeats(game) ? newLineup : choosePlayer)(game, flags))!;
    if (scriptsOf(lineup).length > 0) {
      throw new InputError("under --watch a script cannot have a seat; --script plays every seat");
    }
    const given = assignAll(game, this.#storedOptions, this.#assignments);
    const header = { city: null, ...lineup.who, options: withSettings(game, flags, given) };
    this.lineup = lineup;
    return this.#version = { game, header };
  }

  #newLog({ game, header }: Version, script?: Script): Log {
    const seed = this.flags.seed ?? script?.seed;
    // As without `--watch`, a seeded script or bot plays the same game at any time.
    const isRepeatable = script?.seed !== undefined ||
      (header.origin === "bot" && seed !== undefined);
    const epochMs = script?.epochMs ?? (isRepeatable ? 0 : undefined);
    // A script that is played again keeps the seed that it was first given.
    const earlier = script && this.watched.session?.log.seed;
    return newLog(game, { ...header, seed: seed ?? earlier, epochMs });
  }
}

/** Plays a script at full speed, up to its last answer, a crash or an answer that does not fit. */
async function playScript(
  game: Game,
  start: Log,
  script: Script,
): Promise<{ played: Log; misfit?: ScriptError }> {
  let session: SessionEngine | undefined;
  try {
    session = new SessionEngine(game, start);
    const driver = new ScriptDriver(session, script);
    const untilExhausted: Driver = {
      reply: async (ask) => await script.peek() && driver.reply(ask),
      refused: (refusal) => driver.refused(refusal),
    };
    await playOn(session, untilExhausted, { signal: interrupted });
    return { played: session.log };
  } catch (error) {
    if (error instanceof ScriptError) return { played: session!.log, misfit: error };
    const crashed = crashedSession(error);
    if (!crashed) throw error;
    return { played: crashed.log };
  } finally {
    await script.finish();
  }
}
