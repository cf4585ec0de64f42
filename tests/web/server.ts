import assert from "node:assert/strict";
import { gunzipSync } from "node:zlib";
import type { ClosingMessage, Link } from "../../cli/web/protocol.ts";
import { startLogin } from "../../replays/store/club/logins.ts";
import { findAccount, register } from "../../replays/store/club/players.ts";
import { Database } from "../../replays/store/db/database.ts";
import { DEADLINE_MS, within } from "../deadline.ts";
import { REPRISE, type Sandbox, until } from "../sandbox.ts";

/** `reprise serve` on a free port of this machine, with the sandbox's database. */
export class Server {
  /** What the organiser is shown. */
  complaints = "";
  url = "";
  #child!: Deno.ChildProcess;
  #drained!: Promise<unknown>;

  private constructor(readonly box: Sandbox, readonly args: string[]) {}

  static async start(box: Sandbox, ...args: string[]) {
    const server = new Server(box, args);
    await server.restart();
    return server;
  }

  /** Starts it on the port that it had before, with `more` flags than at first. */
  async restart(...more: string[]) {
    const port = this.url ? new URL(this.url).port : "0";
    const child = this.box.spawn([
      ...REPRISE,
      "serve",
      "--json",
      "--port",
      port,
      ...this.args,
      ...more,
    ]);
    this.#child = child;
    let said = "", ended = false;
    const keep = (stream: ReadableStream<Uint8Array<ArrayBuffer>>, write: (text: string) => void) =>
      stream.pipeThrough(new TextDecoderStream()).pipeTo(new WritableStream({ write }));
    this.#drained = Promise.all([
      child.stdin.close(),
      keep(child.stdout, (text) => void (said += text)),
      keep(child.stderr, (text) => void (this.complaints += text)),
    ]).then(() => ended = true);
    await until(() => said.endsWith("\n") || ended, "the server");
    assert.ok(!ended && "url" in JSON.parse(said), said + this.complaints);
    this.url ||= JSON.parse(said).url;
  }

  async stop(signal: Deno.Signal = "SIGTERM") {
    this.#child.kill(signal);
    await within(this.#drained, "the server to stop");
    return (await this.#child.status).code;
  }

  /** Someone new, with a browser of their own. */
  visitor() {
    return new Visitor(this.url);
  }

  /** Someone who is registered and logged in, without the slow check of a password. */
  member(name: string, city = "Red") {
    using db = new Database(this.box.db, "write");
    register(db, { name, city, password: "no hash" });
    const visitor = this.visitor();
    visitor.cookies.set("reprise_guest", crypto.randomUUID());
    visitor.cookies.set("reprise_login", startLogin(db, findAccount(db, { name, city })!)!);
    return visitor;
  }

  async [Symbol.asyncDispose]() {
    await this.stop("SIGKILL").catch(() => {});
    assert.doesNotMatch(this.complaints, /^\s+at .*:\d+|unexpected error|Uncaught/m);
  }
}

/** Keeps cookies, as a browser does. */
export class Visitor {
  readonly cookies = new Map<string, string>();

  constructor(readonly url: string) {}

  get #cookie() {
    return { Cookie: [...this.cookies].map((pair) => pair.join("=")).join("; ") };
  }

  async get(route: string, init: RequestInit = {}) {
    const headers = { ...this.#cookie, ...init.headers };
    const response = await fetch(this.url + route, {
      redirect: "manual",
      signal: AbortSignal.timeout(DEADLINE_MS),
      ...init,
      headers,
    });
    for (const cookie of response.headers.getSetCookie()) {
      const [, name, value] = /^(\w+)=([^;]*)/.exec(cookie)!;
      if (value) this.cookies.set(name, value);
      else this.cookies.delete(name);
    }
    const text = new TextDecoder("utf-8", { ignoreBOM: true }).decode(await response.bytes());
    return { status: response.status, headers: response.headers, text };
  }

  post(route: string, fields: Record<string, string>, origin = new URL(this.url).origin) {
    const body = new URLSearchParams(fields);
    return this.get(route, { method: "POST", body, headers: { Origin: origin } });
  }

  /** Logs in, or registers, and must succeed. */
  async enter(route: "login" | "register", fields: Record<string, string>) {
    const { status, text } = await this.post(route, fields);
    assert.equal(status, 303, textOf(text));
    return this;
  }

  /** Asks for the next round of a challenge, and opens its game. */
  async playRound(challenge: string) {
    const { status, headers, text } = await this.post(`challenges/${challenge}`, {});
    assert.equal(status, 303, textOf(text));
    const [, game, session] = /play\/(\w+)\?session=(.*)/.exec(headers.get("Location")!)!;
    return this.play(game, { session });
  }

  /** Opens the socket of a route, as its page would. */
  async socket(route: string, query: Record<string, string | number> = {}, headers = {}) {
    if (this.cookies.size === 0) await this.get("assets/style.css");
    const pairs = Object.entries(query).map(([name, value]) => [name, String(value)]);
    const address = `${this.url.replace("http", "ws")}${route}?${new URLSearchParams(pairs)}`;
    return new Socket(new WebSocket(address, { headers: { ...this.#cookie, ...headers } }));
  }

  /** Opens a game, and waits for the server's first message. */
  async play(game: string, query: Record<string, string | number> = {}) {
    const socket = await this.socket(`play/${game}`, { tab: crypto.randomUUID(), ...query });
    await socket.next();
    return socket;
  }
}

export class Socket {
  /** Every message so far, as it came. */
  readonly heard: string[] = [];
  readonly #closed: Promise<{ code: number; reason: string; links?: Link[] }>;
  /** The message that was read last. */
  state;
  #read = 0;
  #over = false;
  #wake = () => {};

  constructor(readonly socket: WebSocket) {
    this.state = JSON.parse("null");
    let closing: ClosingMessage | undefined;
    socket.onmessage = ({ data }) => {
      // An empty message is a heartbeat.
      if (data === "") return;
      if (data.startsWith('{"closing"')) closing = JSON.parse(data);
      else this.heard.push(data);
      this.#wake();
    };
    this.#closed = new Promise((resolve) => {
      socket.onclose = ({ code, reason }) => {
        this.#over = true;
        this.#wake();
        resolve({ code, reason: closing?.closing ?? reason, links: closing?.links });
      };
    });
  }

  /** Resolves once the socket has closed. */
  get closed() {
    return within(this.#closed, () => `the socket to close after ${this.heard.at(-1)}`);
  }

  async next() {
    while (this.#read === this.heard.length) {
      if (this.#over) assert.fail(`the socket closed: ${(await this.closed).reason}`);
      const woken = new Promise<void>((resolve) => this.#wake = resolve);
      await within(woken, () => `a message after ${this.heard.at(-1)}`);
    }
    return this.state = JSON.parse(this.heard[this.#read++]);
  }

  /** Reads messages up to the first that passes `test`, which may be the one read last. */
  async until(test: (state: Socket["state"]) => unknown) {
    for (const deadline = Date.now() + DEADLINE_MS; !this.state || !test(this.state);) {
      assert.ok(Date.now() < deadline, `gave up waiting for ${test}`);
      await this.next();
    }
    return this.state;
  }

  send(message: unknown) {
    this.socket.send(typeof message === "string" ? message : JSON.stringify(message));
  }

  /** Answers the step after `from`, and gives the reply. */
  answer(typed: string, from = this.state.steps) {
    this.send({ from, to: from + 1, inputs: [[from + 1, typed, 5]] });
    return this.next();
  }

  /** Plays a game of prompts by its first target, its last choice or its least number. */
  async playOn(steps = Infinity) {
    while (!this.state.end && steps-- > 0) {
      const { ask, targets } = this.state.picture;
      const { refused } = await this.answer(
        targets[0]?.input ?? ask.choices?.at(-1) ?? String(ask.min ?? 400),
      );
      assert.equal(refused, undefined);
    }
    return this.state;
  }

  async [Symbol.asyncDispose]() {
    this.socket.close();
    await this.closed;
  }
}

/** What a page tells its script. */
export function dataOf(html: string) {
  return JSON.parse(/<script id="data"[^>]*>(.*?)<\/script>/s.exec(html)![1]);
}

/** The session that a page plays. */
export function replayDataOf(html: string) {
  return JSON.parse(gunzipSync(Uint8Array.fromBase64(dataOf(html).replay)).toString());
}

/** A page's words. */
export function textOf(html: string) {
  return html.replace(/<script.*?<\/script>|<[^>]+>/gs, " ").replace(/\s+/g, " ");
}

export async function assertClosed(socket: Socket, code: number, reason: RegExp) {
  const closed = await socket.closed;
  assert.match(closed.reason, reason);
  assert.equal(closed.code, code);
}
