// The page's end of a game, run against a real server without a browser.

import assert from "node:assert/strict";
import { answerQuestions, GameConnection, streamSteps } from "../../cli/web/client/connection.ts";
import { keepUnsent, playUnsent } from "../../cli/web/client/unsent-steps.ts";
import { RESIGN_ACTION } from "../../cli/web/match-protocol.ts";
import { CLOSED, MAX_BATCH } from "../../cli/web/protocol.ts";
import { builtInBots } from "../../games/core/bot.ts";
import { flappy } from "../../games/flappy/flappy.ts";
import { BotDriver } from "../../replays/play/bot.ts";
import { playOn } from "../../replays/play/loop.ts";
import { SessionEngine } from "../../replays/session/engine.ts";
import { restore } from "../../replays/session/restore.ts";
import { within } from "../deadline.ts";
import { Sandbox, until } from "../sandbox.ts";
import { begin } from "../sessions.ts";
import { CuttableLink } from "./network.ts";
import { Server, Visitor } from "./server.ts";

const RealWebSocket = WebSocket;

/** Opens a game as its page would, with the address and the cookies that a browser supplies. */
async function openPage(visitor, game: string, opening = {}) {
  await visitor.get("assets/style.css");
  const headers = { Cookie: [...visitor.cookies].map((pair) => pair.join("=")).join("; ") };
  const location = new URL(`play/${game}`, visitor.url);
  Object.defineProperty(globalThis, "location", { value: location, configurable: true });
  globalThis.WebSocket = class extends RealWebSocket {
    constructor(address, options = { headers }) {
      super(address, options);
    }
  };
  const drops = [], page = { drops, isOutdated: false, isHeard: false };
  const connection = new GameConnection(opening, {
    message() {},
    opened() {},
    heard: (isHeard) => page.isHeard = isHeard,
    isNarrow: () => false,
    outdated: () => page.isOutdated = true,
    dropped: (why, code) => drops.push({ why, code }),
  });
  const first = await within(connection.nextChange(), "the first state");
  return Object.assign(page, { connection, first, [Symbol.dispose]: () => connection.close() });
}

/** A display at which `answer` replies to each question. The person leaves if it gives nothing. */
function displayOf(answer) {
  const questions = [];
  const ask = (question) => Promise.resolve(answer(question, questions.push(question)));
  return { questions, ask, canRun: true, show() {} };
}

Deno.test("the page's connection to a game", async (t) => {
  using box = new Sandbox();
  await using server = await Server.start(box);
  const inputsOf = (id: string) =>
    box.sql(
      `SELECT input FROM inputs JOIN sessions ON session = key WHERE id = '${id}' ORDER BY step`,
    )
      .map(({ input }) => input);

  await t.step("a refused answer is asked again with the reason, and is not stored", async () => {
    using page = await openPage(server.visitor(), "fury");
    const typed = ["b4", "nowhere", "c2"], display = displayOf(() => typed.shift());
    await within(answerQuestions(display, page.connection), "the answers");
    const errors = display.questions.map(({ error }) => error !== undefined);
    assert.deepEqual(errors, [false, false, true, false]);
    assert.deepEqual(inputsOf(page.first.id), ["B4", "C2"]);
  });

  await t.step("a match against a bot asks only in the person's turns, up to its end", async () => {
    using page = await openPage(server.visitor(), "duel", { with: "bot", preset: "Easy" });
    const typed = ["a1 down", "a2 down", "e5", "resign"];
    const display = displayOf(() => typed.shift());
    await within(answerQuestions(display, page.connection), "the match");
    const { id, seat, end } = page.connection.state;
    assert.deepEqual(typed, []);
    assert.match(end.words, / resigned/);
    assert.deepEqual([...new Set(display.questions.map(({ ask }) => ask.seat))], [seat]);
    await box.ok(["verify", id]);
  });

  await t.step("a real-time game is sent in batches, and stored as it was played", async () => {
    const ann = server.visitor(), opened = await ann.play("flappy"), { id } = opened.state;
    await opened[Symbol.asyncDispose]();
    await until(() => box.sql("SELECT * FROM holds").length === 0, "the game to be closed");
    // The server refuses more ticks than there has been time for, so the start is dated back.
    box.sql(`UPDATE sessions SET started_ms = started_ms - 3600000 WHERE id = '${id}'`);
    using page = await openPage(ann, "flappy", { session: id });
    const session = restore(flappy, page.first.log);
    const pilot = new BotDriver(session, builtInBots(flappy).get("best"));
    const reply = (ask) => session.steps > 2 * MAX_BATCH ? { typed: ask.idle } : pilot.reply(ask);
    await playOn(session, { reply, refused: assert.fail });
    await within(streamSteps(page.connection, session), "the steps to be stored");
    assert.ok(session.steps > 2 * MAX_BATCH);
    assert.deepEqual(
      box.sql(`SELECT steps, score FROM sessions WHERE id = '${session.id}'`),
      [{ steps: session.steps, score: session.score }],
    );
  });

  await t.step("a tab whose game another has taken is told so, and does not retry", async () => {
    const ann = server.visitor();
    using page = await openPage(ann, "fury");
    await using _other = await ann.play("fury", { session: page.first.id });
    await until(() => page.drops.length, "the first tab to be dropped");
    assert.deepEqual(page.drops.map(({ code }) => code), [CLOSED.elsewhere]);
  });

  await t.step("both ends notice a network that goes silent, and the game goes on", async () => {
    using link = await CuttableLink.start(server.url);
    using page = await openPage(new Visitor(link.url), "fury");
    const { connection, first: { id } } = page;
    assert.ok(page.isHeard);
    link.cut();
    const change = connection.nextChange();
    connection.send(1, [[1, "b4", null]]);
    await until(() => !page.isHeard, "the page to miss the reply");
    assert.deepEqual(page.drops, []);
    await until(() => page.drops.length, "the page to miss the heartbeat");
    const lock = `SELECT 1 FROM holds JOIN sessions ON session = key WHERE id = '${id}'`;
    await until(() => box.sql(lock).length === 0, "the server to close the game");
    assert.equal(link.socketsTried, 1, "Firefox would delay the next socket after a failed one");
    link.restore();
    assert.equal((await within(change, "the reply")).steps, 1);
    assert.deepEqual([inputsOf(id), page.isHeard], [["B4"], true]);
  });

  await t.step("a resignation that the network loses is sent again", async () => {
    using link = await CuttableLink.start(server.url);
    using page = await openPage(new Visitor(link.url), "duel", { with: "bot" });
    const change = page.connection.nextChange();
    link.cut();
    assert.ok(page.connection.act(RESIGN_ACTION));
    link.restore();
    assert.match((await within(change, "the end")).end.words, /^Aborted/);
  });

  await t.step("an answer given while the server is down is sent later, and once", async () => {
    using page = await openPage(server.visitor(), "fury");
    const display = displayOf(async (_, count) => {
      if (count !== 2) return count === 1 ? "b4" : undefined;
      await server.stop("SIGKILL");
      await until(() => page.drops.length, "the page to notice");
      restarted = server.restart();
      return "c2";
    });
    let restarted;
    await within(answerQuestions(display, page.connection), "the answers");
    await restarted;
    assert.deepEqual(inputsOf(page.first.id), ["B4", "C2"]);
    assert.match(page.drops[0].why, /Trying again/);
    assert.equal(page.isOutdated, false);
  });
});

Deno.test("unsent steps are played by the next page, unless the game went another way", () => {
  const value = Object.create({
    getItem: (key) => value[key] ?? null,
    setItem: (key, text) => value[key] = text,
    removeItem: (key) => delete value[key],
  });
  value["reprise-unsent-expired"] = JSON.stringify({ keptMs: 0 });
  Object.defineProperty(globalThis, "localStorage", { value, configurable: true });
  const crashed = begin(flappy, 1);
  const flight = (...inputs) => {
    const session = new SessionEngine(flappy, crashed.log);
    for (const input of inputs) session.answer(input);
    return session;
  };
  while (!crashed.outcome) crashed.answer([1, 4].includes(crashed.steps) ? "flap" : "wait");
  keepUnsent(crashed, 1);

  for (const stored of [["wait"], ["wait", "flap", "wait"]]) {
    const reloaded = flight(...stored);
    playUnsent(reloaded);
    assert.deepEqual(reloaded.log, crashed.log);
  }
  for (const stored of [[], ["wait", "wait"]]) {
    const elsewhere = flight(...stored);
    playUnsent(elsewhere);
    assert.equal(elsewhere.steps, stored.length);
  }
  keepUnsent(crashed, crashed.steps);
  assert.deepEqual(Object.keys(value), []);
});
