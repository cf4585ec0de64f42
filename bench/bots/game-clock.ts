import { BotFailure } from "../../replays/play/bot.ts";

/** The time that a bot has left for its answers in one game. */
export class GameClock {
  leftMs: number;

  constructor(readonly limitMs: number) {
    this.leftMs = limitMs;
  }

  /** Takes an answer's time off the clock. Throws if there was not that much left. */
  charge(ms: number): void {
    if ((this.leftMs -= Math.max(0, ms)) <= 0) throw this.failure();
  }

  failure(): BotFailure {
    const detail = `took over ${this.limitMs / 1000} s in one game, the limit set by --game-time`;
    return new BotFailure("bot_out_of_time", detail);
  }
}
