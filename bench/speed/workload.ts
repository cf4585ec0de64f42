import { join } from "node:path";
import { builtInBots } from "../../games/core/bot.ts";
import { withErrorPlace } from "../../games/core/errors.ts";
import type { Game, Run } from "../../games/core/game.ts";
import { SeededRng } from "../../games/core/rng.ts";
import type { SessionEngine } from "../../replays/session/engine.ts";
import { requireVerified } from "../../replays/session/verify.ts";
import { Database } from "../../replays/store/db/database.ts";
import { loadSession, SessionWriter } from "../../replays/store/sessions/sessions.ts";
import {
  expect,
  expectResult,
  type FinalState,
  finalStateOf,
  paint,
  prepare,
  type PreparedGame,
  rowsIn,
  start,
} from "./prepare.ts";

export const CASES = ["rules", "simulate", "record", "verify", "render"] as const;
export type Case = typeof CASES[number];

const MAX_GAMES = 200;
const PREPARE_MS = 3000;

/**
 * Games with inputs chosen in advance, and the five cases that are timed on them. Each timed game
 * must reach its known result, so a case cannot look fast by doing less.
 */
export class Workload implements Disposable {
  readonly #folder = Deno.makeTempDirSync({ prefix: "reprise-bench-" });
  readonly #db = new Database(join(this.#folder, "bench.db"), "write");
  readonly #writer: SessionWriter;
  readonly #recorded: { id: string; known: PreparedGame }[] = [];
  readonly #runCounts: Record<Case, number> = {
    rules: 0,
    simulate: 0,
    record: 0,
    verify: 0,
    render: 0,
  };
  #stepsRecorded = 0;
  #framesPainted = 0;
  #bytesPainted = 0;

  private constructor(
    readonly game: Game,
    readonly options: unknown,
    readonly games: PreparedGame[],
    readonly bot: string,
  ) {
    this.#writer = new SessionWriter(this.#db, game);
  }

  /**
   * Has a built-in bot play up to `count` games. `simple` is preferred because flappy's has the
   * same policy as the C baseline, so both play games of the same length.
   */
  static async prepare(game: Game, options: unknown, count = MAX_GAMES): Promise<Workload> {
    const bots = builtInBots(game);
    const name = ["simple", "best", "random"].find((name) => bots.has(name))!;
    const games: PreparedGame[] = [];
    const deadline = performance.now() + PREPARE_MS;
    for (let seed = 1; seed <= count && (seed === 1 || performance.now() < deadline); seed++) {
      games.push(await prepare(game, options, bots.get(name)!, seed));
    }
    return new Workload(game, options, games, name);
  }

  /** Runs the next game through one case, and returns its steps. */
  run(name: Case): number {
    const index = this.#runCounts[name]++;
    if (name === "verify") return this.#verify(index);
    const known = this.games[index % this.games.length];
    if (name === "rules") return this.#runRules(known);
    const session = start(this.game, this.options, known.seed, name === "record");
    if (name === "render") this.#render(session, known);
    else simulate(session, known.inputs);
    expectResult(finalStateOf(session), known.result);
    if (name === "record") {
      expect("number of rows", rowsIn(session), known.rows);
      this.#writer.add(session.log);
      this.#recorded.push({ id: session.id, known });
      this.#stepsRecorded += session.steps;
    }
    return session.steps;
  }

  /** Commits any games that the `record` case has buffered. */
  commit(): void {
    this.#writer.flush();
  }

  /** Plays a game's own code alone, without a session. */
  #runRules({ seed, inputs, result }: PreparedGame): number {
    const { game } = this;
    const run = game.start(game.options(this.options), { rng: new SeededRng(seed), epochMs: 0 });
    stepThrough(run, inputs);
    expectResult(finalStateOfRun(run, inputs.length), result);
    return inputs.length;
  }

  #verify(index: number): number {
    if (this.#recorded.length === 0) this.run("record");
    this.commit();
    const { id, known } = this.#recorded[index % this.#recorded.length];
    const log = loadSession(this.#db, id)!;
    // Capture the run that verification starts, to check its final state.
    const { game } = this;
    let run: Run | undefined;
    const watched: Game = {
      id: game.id,
      rules: game.rules,
      seats: game.seats,
      options: (given) => game.options(given),
      start: (options, world) => run = game.start(options, world),
      render: (view) => game.render(view),
    };
    withErrorPlace(`seed ${log.seed}`, () => requireVerified(watched, log));
    expectResult(finalStateOfRun(run, log.steps), known.result);
    return log.steps;
  }

  #render(session: SessionEngine, known: PreparedGame): void {
    const bytes = paint(session, known.inputs);
    expect("number of bytes painted", bytes, known.bytes);
    this.#bytesPainted += bytes;
    this.#framesPainted += session.steps;
  }

  /** The name of this game's steps: "tick" or "move". */
  get unit(): string {
    return start(this.game, this.options, 1, false).ask.kind === "tick" ? "tick" : "move";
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

function finalStateOfRun(run: Run | undefined, steps: number): FinalState {
  const { ending = null, score = null } = run?.outcome ?? {};
  return { steps, ending, score, checkpoint: run?.checkpoint() ?? {} };
}

function stepThrough(run: Run, inputs: string[]): void {
  for (let i = 0; i < inputs.length; i++) run.step(inputs[i]);
}

function simulate(session: SessionEngine, inputs: string[]): void {
  for (let i = 0; i < inputs.length; i++) session.answer(inputs[i]);
}

/** Runs whole games for at least `ms`, and returns the steps per second. */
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
