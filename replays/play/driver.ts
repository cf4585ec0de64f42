import type { Ask, Refusal } from "../../games/core/ask.ts";
import { InputError } from "../../games/core/errors.ts";

/** A player's answer to an ask, before the session has validated it. */
export interface Reply {
  typed: string;
  /** How long the player took to answer. Set only for a person. */
  ms?: number;
}

/** A reply or a promise of one. Undefined if the player has left or has run out of answers. */
export type PendingReply = Reply | undefined | Promise<Reply | undefined>;

/** The source of one seat's answers: a person, a script, a bot or a socket. */
export interface Driver {
  reply(ask: Ask): PendingReply;
  /** Plays the last reply in place of `session.answer`, for a driver that logs more with it. */
  play?(typed: string): Refusal | undefined;
  /** Called once the session has been stopped by this driver's forfeit. */
  forfeited?(failure: Forfeit): Promise<void>;
  /** Called when the last reply is refused. Unless this throws, the same ask is repeated. */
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
