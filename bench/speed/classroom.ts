// A simulated class of logged-in pupils, who time every wait that a person would notice.

import { SeededRng } from "../../games/core/rng.ts";
import { Browser, type PageSocket } from "./browser.ts";
import {
  type Answers,
  flappyClient,
  type ServerMessage,
  sleep,
  turnBasedClient,
} from "./load-generator.ts";
import { durationOf } from "./measure.ts";
import { CLASS_SIZE, PASSWORD, pupil } from "./school.ts";

/** The waits that are timed, each in milliseconds. */
export type Waits = Record<
  "an answer" | "a rank" | "a new game" | "a place in the queue" | "a seating" | "a page",
  number[]
>;

export function noWaits(): Waits {
  return {
    "an answer": [],
    "a rank": [],
    "a new game": [],
    "a place in the queue": [],
    "a seating": [],
    "a page": [],
  };
}

const PAGES = [
  "",
  "scores/flappy",
  "scores/fury",
  "scores/duel",
  "stats/flappy",
  "challenges",
  "challenges/week-1",
  "sessions",
  "sessions?game=fury",
  "sessions?player=Pupil+7",
  "me",
];
/** A match is resigned after this many steps. Both players have then moved, so it is rated. */
const MATCH_STEPS = 4;

/** Repeats `step` until `work` is over, and at least once. Fails as soon as either fails. */
export async function repeatDuring(
  work: Promise<unknown>,
  step: () => Promise<unknown>,
): Promise<void> {
  let isOver = false;
  const repeat = async (): Promise<void> => {
    do await step(); while (!isOver);
  };
  await Promise.all([work.finally(() => isOver = true), repeat()]);
}

/** Sends answers, and returns the state that acknowledges them. Adds the wait to `waits`. */
export async function sendAnswers(
  socket: PageSocket,
  answers: Answers,
  waits: number[],
): Promise<ServerMessage> {
  const start = performance.now();
  socket.send(answers);
  const state = await socket.next(({ steps }) => steps >= answers.to);
  waits.push(performance.now() - start);
  return state;
}

export class Classroom {
  readonly #rng = new SeededRng(1);

  private constructor(readonly browsers: Browser[]) {}

  /** Logs in the pupils who come after the first, who has the long flight. */
  static async logIn(url: string): Promise<Classroom> {
    const logIn = (_: unknown, i: number): Promise<Browser> =>
      new Browser(url).logIn(pupil(i + 1), PASSWORD);
    return new Classroom(await Promise.all(Array.from({ length: CLASS_SIZE }, logIn)));
  }

  /** Everyone flies twice, opens a replay and reads a page. Then all press Quick match at once. */
  async playRound(waits: Waits): Promise<void> {
    await Promise.all(this.browsers.map(async (browser) => {
      await this.#fly(browser, waits);
      const id = await this.#fly(browser, waits);
      for (const route of [`sessions/${id}`, PAGES[this.#rng.int("page", 0, PAGES.length - 1)]]) {
        waits["a page"].push(await durationOf(() => browser.get(route)));
      }
    }));
    await Promise.all(this.browsers.map((browser) => this.#quickMatch(browser, waits)));
  }

  /** Keeps everyone flying while `work` runs, and returns their waits from its start. */
  async flyDuring(work: () => Promise<unknown>): Promise<Waits> {
    const waits = noWaits();
    // The work and the measuring start once everyone is in the air.
    const done = sleep(1000).then(() => {
      for (const earlier of Object.values(waits)) earlier.length = 0;
      return work();
    });
    await Promise.all(
      this.browsers.map((browser) => repeatDuring(done, () => this.#fly(browser, waits))),
    );
    return waits;
  }

  /** Flies a new flight of a few seconds, asks for its rank, and returns its id. */
  async #fly(browser: Browser, waits: Waits): Promise<string> {
    const start = performance.now();
    await browser.get("play/flappy?new=1");
    using socket = browser.open("play/flappy?tab=1&new=1");
    let state = await socket.next();
    waits["a new game"].push(performance.now() - start);
    const client = flappyClient(state, this.#rng.int("flight", 0, 40));
    while (!state.end) state = await sendAnswers(socket, await client(state), waits["an answer"]);
    await askRank(browser, "flappy", state.id, waits);
    return state.id;
  }

  async #quickMatch(browser: Browser, waits: Waits): Promise<void> {
    const start = performance.now();
    await browser.get("play/duel?with=anyone");
    using socket = browser.open("play/duel?tab=1&with=anyone");
    let state = await socket.next();
    waits["a place in the queue"].push(performance.now() - start);
    if (!state.picture) state = await socket.next(({ picture }) => picture);
    waits["a seating"].push(performance.now() - start);
    const client = turnBasedClient(0)();
    while (!state.end) {
      if (!state.picture!.ask) state = await socket.next();
      else if (state.steps < MATCH_STEPS) {
        state = await sendAnswers(socket, await client(state), waits["an answer"]);
      } else {
        socket.send({ action: "resign" });
        state = await socket.next(({ end }) => end);
      }
    }
    await askRank(browser, "duel", state.id, waits);
  }
}

async function askRank(browser: Browser, game: string, id: string, waits: Waits): Promise<void> {
  const start = performance.now();
  const bytes = await browser.get(`play/${game}?standing=${id}`);
  if (bytes === 0) throw new Error(`session ${id} was given no rank`);
  waits["a rank"].push(performance.now() - start);
}
