// The page's socket, which is opened again whenever it drops.

import { type Answers, CLOSED, type Opening, type State } from "../protocol.ts";

const FIRST_RETRY_MS = 200, LONGEST_RETRY_MS = 3000;

/** As `crypto.randomUUID`, which a page that came by plain HTTP does not have. */
export function randomId(): string {
  const digit = (): string => (crypto.getRandomValues(new Uint8Array(1))[0] % 16).toString(16);
  return "xxxxxxxx-xxxx-4xxx-8xxx-xxxxxxxxxxxx".replace(/x/g, digit);
}

interface Listener<Message> {
  message(message: Message, socket: WebSocket): void;
  opened(): void;
  /** With a `code`, the server has closed it for good. */
  dropped(why: string, code?: number): void;
}

/** Keeps a socket open to the page's own address. Returns a function that closes it. */
export function keepOpen<Message>(
  query: () => Record<string, string>,
  listener: Listener<Message>,
): () => void {
  let socket: WebSocket, wait = FIRST_RETRY_MS;
  function open(): void {
    const address = new URL(`?${new URLSearchParams(query())}`, location.href);
    socket = new WebSocket(address.href.replace(/^http/, "ws"));
    socket.onopen = () => listener.opened();
    socket.onmessage = ({ data }) => {
      wait = FIRST_RETRY_MS;
      listener.message(JSON.parse(data), socket);
    };
    socket.onclose = ({ code, reason }) => {
      if (code === CLOSED.elsewhere || code === CLOSED.refused) {
        return listener.dropped(reason, code);
      }
      listener.dropped(`${reason || "The connection is lost."} Trying again…`);
      // A class that lost the server together should not all come back at one moment.
      setTimeout(open, wait * (0.5 + Math.random()));
      wait = Math.min(2 * wait, LONGEST_RETRY_MS);
    };
  }
  open();
  return () => {
    socket.onclose = null;
    socket.close();
  };
}

/** A game on the server. One message is under way at a time, and is sent until it is answered. */
export class Link {
  /** The game as the server has it when the page opens. */
  readonly first: Promise<State>;
  readonly close: () => void;
  #state: State | undefined;
  /** The socket, once the server has greeted it. */
  #socket: WebSocket | undefined;
  #sending: Answers | undefined;
  #resolve!: (state: State) => void;

  constructor(opening: Omit<Opening, "tab">, listener: Omit<Listener<State>, "message">) {
    const tab = randomId();
    this.first = new Promise((resolve) => this.#resolve = resolve);
    this.close = keepOpen<State>(
      () => ({ tab, ...this.#state ? { again: "1", session: this.#state.id } : opening }),
      { ...listener, message: (state, socket) => this.#receive(state, socket) },
    );
  }

  send(answers: Answers): Promise<State> {
    this.#sending = answers;
    if (this.#socket?.readyState === WebSocket.OPEN) this.#socket.send(JSON.stringify(answers));
    return new Promise((resolve) => this.#resolve = resolve);
  }

  #receive(state: State, socket: WebSocket): void {
    const known = this.#state, greeting = socket !== this.#socket;
    this.#socket = socket;
    if (!greeting || !known) {
      this.#state = state;
      this.#sending = undefined;
      return this.#resolve(state);
    }
    // The game has been played on elsewhere meanwhile, so this page starts again from there.
    const expected = state.id === known.id &&
      [known.steps, this.#sending?.to].includes(state.steps);
    if (!expected) location.reload();
    else if (this.#sending) socket.send(JSON.stringify(this.#sending));
  }
}
