import { type GameCounter, newGameCounter, readGames } from "../../../bench/eval/game-counter.ts";
import { Progress } from "../../terminal/progress.ts";

const UPDATE_MS = 200;

/** The progress of `eval`. It follows `counter`, which must be given to the plan. */
export class GameProgress extends Progress {
  readonly counter: GameCounter = newGameCounter();
  readonly #timer = setInterval(() => this.update(), UPDATE_MS);

  constructor(games: number) {
    super(games, "games");
    this.update();
    this.logIfRedirected();
  }

  update(): void {
    const reused = readGames(this.counter, "reused");
    this.show(readGames(this.counter, "played") + reused, reused);
  }

  override [Symbol.dispose](): void {
    clearInterval(this.#timer);
    super[Symbol.dispose]();
  }
}
