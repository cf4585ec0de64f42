// The requests of one simulated browser. Any request that fails or takes too long throws.

import { on } from "node:events";
import type { Player } from "../../replays/session/names.ts";
import type { ServerMessage } from "./load-generator.ts";

const TIMEOUT_MS = 120_000;

/** A socket whose messages are read one at a time. */
export class PageSocket implements Disposable {
  readonly #messages: AsyncIterator<MessageEvent<string>[]>;
  readonly #failure = new AbortController();

  constructor(readonly socket: WebSocket) {
    this.#messages = on(socket, "message", { signal: this.#failure.signal });
    socket.onclose = ({ code, reason }) => this.#failure.abort(`it closed: ${code} ${reason}`);
  }

  /** Returns the next message that passes `test`. */
  async next(test: (message: ServerMessage) => unknown = () => true): Promise<ServerMessage> {
    const timer = setTimeout(() => this.#failure.abort("no reply came"), TIMEOUT_MS);
    try {
      while (true) {
        const [{ data }] = (await this.#messages.next()).value;
        // An empty message is a heartbeat.
        if (data === "") continue;
        const message = JSON.parse(data);
        if (message.refused ?? message.closing) throw new Error(`it was refused: ${data}`);
        if (test(message)) return message;
      }
    } catch (error) {
      throw new Error(`${this.socket.url}: ${this.#failure.signal.reason ?? error}`);
    } finally {
      clearTimeout(timer);
    }
  }

  send(message: unknown): void {
    this.socket.send(JSON.stringify(message));
  }

  [Symbol.dispose](): void {
    this.socket.close();
  }
}

export class Browser {
  readonly #cookies = new Map<string, string>();

  constructor(readonly url: string) {}

  async logIn(player: Player, password: string): Promise<this> {
    await this.#request("login", 303, new URLSearchParams({ ...player, password }));
    return this;
  }

  /** Loads a page or a file to its end, and returns its size in bytes. */
  get(route: string): Promise<number> {
    return this.#request(route, 200);
  }

  open(route: string): PageSocket {
    const address = this.url.replace("http", "ws") + route;
    // Deno's WebSocket takes headers, but the DOM's type for it, which the pages bring in, does
    // not.
    const options = { headers: this.#headers } as unknown as string[];
    return new PageSocket(new WebSocket(address, options));
  }

  get #headers(): Record<string, string> {
    return { Origin: new URL(this.url).origin, Cookie: [...this.#cookies.values()].join("; ") };
  }

  async #request(route: string, status: number, form?: URLSearchParams): Promise<number> {
    const response = await fetch(this.url + route, {
      method: form ? "POST" : "GET",
      body: form,
      headers: this.#headers,
      redirect: "manual",
      signal: AbortSignal.timeout(TIMEOUT_MS),
    });
    let bytes = 0;
    for await (const chunk of response.body ?? []) bytes += chunk.length;
    if (response.status !== status) throw new Error(`/${route} gave ${response.status}`);
    for (const cookie of response.headers.getSetCookie()) {
      this.#cookies.set(cookie.split("=")[0], cookie.split(";")[0]);
    }
    return bytes;
  }
}
