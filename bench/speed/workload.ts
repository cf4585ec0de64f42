import { join } from "node:path";
import { builtInBots } from "../../games/bot.ts";
import { at } from "../../games/errors.ts";
import type { Game } from "../../games/game.ts";
import { inputsOf } from "../../replays/cursor.ts";
import { BotDriver } from "../../replays/play/bot.ts";
import { playOn } from "../../replays/play/loop.ts";
import { Painter } from "../../replays/screen/painter.ts";
import { Session } from "../../replays/session.ts";
import { Database } from "../../replays/store/database.ts";
import { loadSession, SessionWriter } from "../../replays/store/sessions.ts";
import { requireVerified } from "../../replays/verify.ts";

export const CASES = ["simulate", "record", "verify", "render"] as const;
export type Case = typeof CASES[number];

const MAX_GAMES = 200;
const MAX_GAME_STEPS = 10_000;
const PREPARE_MS = 1000;

interface Prepared {
  seed: number;
  inputs: string[];
}

/** Games whose inputs were chosen beforehand, and the four things that are timed on them. */
export class Workload implements Disposable {
  readonly #folder = Deno.makeTempDirSync({ prefix: "reprise-bench-" });
  readonly #db = new Database(join(this.#folder, "bench.db"), "write");
  readonly #writer: SessionWriter;
  readonly #recorded: string[] = [];
  readonly #turn: Record<Case, number> = { simulate: 0, record: 0, verify: 0, render: 0 };
  #stepsRecorded = 0;
  #framesPainted = 0;
  #bytesPainted = 0;

  private constructor(
    readonly game: Game,
    readonly options: unknown,
    readonly games: Prepared[],
    readonly bot: string,
  ) {
    this.#writer = new SessionWriter(this.#db, game);
  }

  /** Flappy's `simple` bot is the C baseline's policy, so the two play games of the same length. */
  static async prepare(game: Game, options: unknown): Promise<Workload> {
    const bots = builtInBots(game);
    const name = ["simple", "best", "random"].find((name) => bots.has(name))!;
    const games: Prepared[] = [];
    const deadline = performance.now() + PREPARE_MS;
    for (let seed = 1; seed <= MAX_GAMES && (seed === 1 || performance.now() < deadline); seed++) {
      const session = start(game, options, seed);
      await playOn(session, new BotDriver(session, bots.get(name)!), { maxSteps: MAX_GAME_STEPS });
      const inputs = [...inputsOf(game, session.log)];
      games.push({ seed, inputs });
    }
    return new Workload(game, options, games, name);
  }

  /** Runs the next game through one case, and returns its steps. */
  run(name: Case): number {
    const turn = this.#turn[name]++;
    if (name === "verify") return this.#verify(turn);
    const { seed, inputs } = this.games[turn % this.games.length];
    const session = start(this.game, this.options, seed, name === "record");
    if (name === "render") this.#render(session, inputs);
    else simulate(session, inputs);
    if (name === "record") {
      this.#writer.add(session.log);
      this.#recorded.push(session.log.id);
      this.#stepsRecorded += inputs.length;
    }
    return inputs.length;
  }

  /** Commits the games that `record` has not yet. */
  commit(): void {
    this.#writer.flush();
  }

  #verify(turn: number): number {
    if (this.#recorded.length === 0) this.run("record");
    this.commit();
    const log = loadSession(this.#db, this.#recorded[turn % this.#recorded.length])!;
    at(`seed ${log.seed}`, () => requireVerified(this.game, log));
    return log.steps;
  }

  #render(session: Session, inputs: string[]): void {
    const painter = new Painter(80, true);
    const encoder = new TextEncoder();
    for (const input of inputs) {
      session.answer(input);
      this.#bytesPainted += encoder.encode(painter.paint(session.frame())).length;
    }
    this.#framesPainted += inputs.length;
  }

  /** What this game's steps are called. */
  get unit(): string {
    return start(this.game, this.options, 1).ask.kind === "tick" ? "tick" : "move";
  }

  get bytesPerFrame(): number {
    return this.#bytesPainted / this.#framesPainted;
  }

  get bytesPerStep(): number {
    return this.#db.bytes / this.#stepsRecorded;
  }

  [Symbol.dispose](): void {
    this.#db[Symbol.dispose]();
    Deno.removeSync(this.#folder, { recursive: true });
  }
}

function start(game: Game, options: unknown, seed: number, rows = true): Session {
  return new Session(game, { origin: "bot", player: "bench", options, seed, epochMs: 0 }, { rows });
}

function simulate(session: Session, inputs: string[]): void {
  for (let i = 0; i < inputs.length; i++) session.answer(inputs[i]);
}

/** Steps a second, over whole games, for at least `ms`. */
export function timeRound(workload: Workload, name: Case, ms: number): number {
  const start = performance.now();
  let steps = 0;
  while (performance.now() - start < ms) steps += workload.run(name);
  workload.commit();
  return steps / (performance.now() - start) * 1000;
}

export function median(values: number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[sorted.length - 1 >> 1] + sorted[sorted.length >> 1]) / 2;
}
