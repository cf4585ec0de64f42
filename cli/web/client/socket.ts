// The page's WebSocket. It notices when the server has gone silent, and reconnects with backoff.

import { CLOSED, type ClosingMessage, HEARTBEAT_MS, type Link } from "../protocol.ts";

const FIRST_RETRY_MS = 200;
const LONGEST_RETRY_MS = 3000;
/** A socket that has missed three heartbeats, and is late for the fourth, is given up. */
const SILENCE_MS = 3.5 * HEARTBEAT_MS;

/** Returns a random UUID. `crypto.randomUUID` is not available to a page served over plain HTTP. */
export function randomId(): string {
  const digit = (): string => (crypto.getRandomValues(new Uint8Array(1))[0] % 16).toString(16);
  return "xxxxxxxx-xxxx-4xxx-8xxx-xxxxxxxxxxxx".replace(/x/g, digit);
}

export interface SocketListener<Message> {
  message(message: Message, socket: WebSocket): void;
  opened(): void;
  /** Called when the socket is lost. `code` is given only if there will be no reconnection. */
  dropped(why: string, code?: number, links?: Link[]): void;
}

/** Keeps a socket open to the page's own address. Returns a function that closes it. */
export function keepOpen<Message>(
  query: () => Record<string, string>,
  listener: SocketListener<Message>,
): () => void {
  let socket: WebSocket;
  /** Waits for the next sign of life or, while there is no socket, for the next try. */
  let timer: ReturnType<typeof setTimeout> | undefined;
  let retryMs = FIRST_RETRY_MS;
  let isClosed = false;

  function open(): void {
    const address = new URL(`?${new URLSearchParams(query())}`, location.href);
    let closing: ClosingMessage | undefined;
    socket = new WebSocket(address.href.replace(/^http/, "ws"));
    awaitHeartbeat();
    socket.onopen = () => listener.opened();
    socket.onmessage = ({ data }) => {
      awaitHeartbeat();
      if (data === "") return;
      retryMs = FIRST_RETRY_MS;
      const message = JSON.parse(data);
      if ("closing" in message) closing = message;
      else listener.message(message, socket);
    };
    socket.onclose = ({ code, reason }) => {
      if (code !== CLOSED.elsewhere && code !== CLOSED.refused) return lose(reason);
      release();
      listener.dropped(closing?.closing ?? reason, code, closing?.links);
    };
  }

  function awaitHeartbeat(): void {
    clearTimeout(timer);
    timer = setTimeout(() => lose(""), SILENCE_MS);
  }

  /** Stops listening at once, since a socket with no network behind it is slow to close. */
  function release(): void {
    clearTimeout(timer);
    socket.onopen = socket.onmessage = socket.onclose = null;
    socket.close();
  }

  function lose(reason: string): void {
    release();
    retryLater();
    listener.dropped(`${reason || "The connection is lost."} Trying again…`);
  }

  function retryLater(): void {
    timer = setTimeout(async () => {
      const isReachable = await pingServer();
      if (isClosed) return;
      if (isReachable) open();
      else retryLater();
      // The jitter keeps clients that were disconnected together from all reconnecting at once.
    }, retryMs * (0.5 + Math.random()));
    retryMs = Math.min(2 * retryMs, LONGEST_RETRY_MS);
  }

  open();
  return () => {
    isClosed = true;
    release();
  };
}

/**
 * Returns whether the server answers a plain request. After each socket that fails to connect,
 * Firefox delays the next for longer, up to a minute. So none is tried while the server is down.
 */
function pingServer(): Promise<boolean> {
  const options = { cache: "no-store", signal: AbortSignal.timeout(SILENCE_MS) } as const;
  return fetch(new URL("?ping", location.href), options).then(({ ok }) => ok, () => false);
}
