import type { Ask, Refusal } from "../../games/core/ask.ts";
import { InputError } from "../../games/core/errors.ts";

/** What a player gave for an ask, before the session has judged it. */
export interface Reply {
  typed: string;
  /** How long a person took over it. */
  ms?: number;
}

/** A reply, now or later. There is none from a player who has left or has run out of answers. */
export type Pending = Reply | undefined | Promise<Reply | undefined>;

/** Gives one player's answers: a person's, a script's, a bot's or a socket's. */
export interface Driver {
  reply(ask: Ask): Pending;
  /** The session has refused the last reply. Unless this throws, the same ask comes again. */
  refused(refusal: Refusal): void;
  /** Set for a player who cannot react to a signal. The loop answers those asks with this time. */
  readonly reactionMs?: number;
}

/** A driver throws this when its player loses the game by their own fault. */
export class Forfeit extends InputError {
  /** `reason` is stored as the session's `stopped`. */
  constructor(readonly reason: string, message: string, options?: ErrorOptions) {
    super(message, options);
  }
}
