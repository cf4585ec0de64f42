import { plainAsk } from "../../games/core/ask.ts";
import type { Bot } from "../../games/core/bot.ts";
import { InputError } from "../../games/core/errors.ts";
import { drawBotSeed } from "../../replays/play/bot.ts";
import { answerIn, Child, START_UP_MS } from "./child.ts";
import { Many, type Turn } from "./many.ts";

/** A bot in another process, which speaks JSON lines. The process is replaced when it fails. */
export class BotProcess {
  #talk: Talk | undefined;
  #closed = false;

  constructor(
    readonly game: string,
    readonly command: string[],
    readonly timeoutMs: number,
    readonly print?: (line: string) => void,
  ) {}

  /** The games that it takes at once. That is 1 until a running process has asked for more. */
  get slots(): number {
    return this.#talk?.child.spoilt ? 1 : this.#talk?.many?.games ?? 1;
  }

  /** The bot for a game in `slot`, which is less than `slots` and has no other game. */
  inSlot(slot: number): Bot {
    // Only slot 0 starts a process, since the next one may not offer the others.
    const offering = slot > 0 ? this.#talk : undefined;
    return (rng) => {
      const botSeed = drawBotSeed(rng);
      let talk: Talk | undefined;
      return (view, ask) => {
        if (this.#closed) throw new InputError("the bot was stopped");
        const first = !talk;
        talk ??= offering ?? this.#sound();
        return talk.put({ slot, first, botSeed, view, ask: plainAsk(ask) });
      };
    };
  }

  #sound(): Talk {
    if (this.#talk && !this.#talk.child.spoilt) return this.#talk;
    this.#talk?.child.retire();
    const child = new Child(this.command, { print: this.print });
    return this.#talk = new Talk(this.game, child, this.timeoutMs);
  }

  async close(): Promise<void> {
    this.#closed = true;
    await this.#talk?.child.close();
  }
}

/** The exchanges with one process: a step a message, unless its first reply asks for many. */
class Talk {
  many: Many | undefined;
  #isNew = true;

  constructor(readonly game: string, readonly child: Child, readonly timeoutMs: number) {}

  put(turn: Turn): Promise<string | number> {
    return this.many ? this.many.put(turn) : this.#putAlone(turn);
  }

  async #putAlone(turn: Turn): Promise<string | number> {
    const { game, child, timeoutMs } = this, { first, botSeed, view, ask } = turn;
    const due = timeoutMs + (this.#isNew ? START_UP_MS : 0);
    this.#isNew = false;
    child.send(JSON.stringify({ game, first, botSeed, view, ask }));
    const reply = await child.receive(due);
    child.expected = ["input"];
    if ("input" in reply || typeof reply.error === "string") return answerIn(reply);
    this.many = new Many(game, child, timeoutMs, reply.many);
    return this.many.put(turn);
  }
}
