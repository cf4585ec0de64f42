import { endingWords } from "../../../games/core/game.ts";
import { Cursor } from "../../../replays/session/cursor.ts";
import { frameOf, shownAsk } from "../../../replays/screen/picture.ts";
import type { Driver } from "../../../replays/play/driver.ts";
import { playOn } from "../../../replays/play/loop.ts";
import type { SessionEngine } from "../../../replays/session/engine.ts";
import type { Answers, State } from "../protocol.ts";
import { inputsOnly, isRealTime } from "../replay-data.ts";
import { Refused } from "./listen.ts";

/** A page's timers may run a little faster than the server's clock. */
const SLACK_MS = 1000, SLACK_SHARE = 0.01;

/** One session as the server plays it with a page. */
export class Table {
  /** Whether the page runs the game too, and needs no pictures. */
  readonly #inPage: boolean;
  /** How long the ticks that were played in this session last. */
  #ticksMs = 0;

  /** `challenge` is the slug of the one that this is a round of. */
  constructor(readonly session: SessionEngine, runsInPage: boolean, readonly challenge?: string) {
    const { game, log } = session;
    this.#inPage = runsInPage && isRealTime(game, log);
    for (
      const cursor = new Cursor(game, log).seek(log.parentStep ?? 0);
      !cursor.atEnd;
      cursor.forward()
    ) {
      const { ask } = cursor.session;
      if (ask.kind === "tick") this.#ticksMs += ask.micros / 1000;
    }
  }

  /** Plays the steps that are new. Returns why an answer was not accepted, if one was not. */
  async play({ from, to, inputs }: Answers): Promise<string | undefined> {
    const { session } = this, rows = new Map(inputs.map((row) => [row[0], row]));
    if (from > session.steps) {
      throw new Refused("Some of this game's steps never reached the server.");
    }
    const elapsed = Date.now() - session.log.startedMs;
    let refusal: string | undefined;
    const page: Driver = {
      reply: (ask) => {
        if (session.steps >= to || refusal !== undefined) return;
        const [, typed, ms] = rows.get(session.steps + 1) ?? [];
        if (ask.kind === "tick") {
          this.#ticksMs += ask.micros / 1000;
          if (this.#ticksMs > elapsed * (1 + SLACK_SHARE) + SLACK_MS) {
            throw new Refused("This game ran ahead of the clock.");
          }
          return { typed: typed ?? ask.idle };
        }
        if (typed === undefined) throw new Refused("An answer is missing.");
        return { typed, ms: ms ?? undefined };
      },
      refused: ({ refused }) => void (refusal = refused),
    };
    await playOn(session, page);
    // A page that runs the game would have refused it too, so the two no longer agree.
    if (refusal !== undefined && this.#inPage) {
      throw new Refused("The server could not follow this game.");
    }
    return refusal;
  }

  /** What the page is told. A game that the server runs shows only what its player may see. */
  state(narrow: boolean, first = false): State {
    const { session } = this, { game, log, outcome, id, steps } = session;
    const state: State = { id, steps, challenge: this.challenge };
    if (!this.#inPage) {
      const targets = outcome ? [] : game.targets?.(session.view()) ?? [];
      state.picture = {
        frame: frameOf(session, narrow),
        ask: outcome ? null : shownAsk(session.ask),
        targets,
      };
    } else if (first) state.log = inputsOnly(log);
    if (outcome) state.end = { score: outcome.score, words: endingWords(game, outcome.ending) };
    return state;
  }
}
