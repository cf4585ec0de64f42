// The page's WebSocket, which reconnects with exponential backoff.

import { CLOSED, type ClosingMessage, type Link } from "../protocol.ts";

const FIRST_RETRY_MS = 200;
const LONGEST_RETRY_MS = 3000;

/** Returns a random UUID. `crypto.randomUUID` is not available to a page served over plain HTTP. */
export function randomId(): string {
  const digit = (): string => (crypto.getRandomValues(new Uint8Array(1))[0] % 16).toString(16);
  return "xxxxxxxx-xxxx-4xxx-8xxx-xxxxxxxxxxxx".replace(/x/g, digit);
}

export interface SocketListener<Message> {
  message(message: Message, socket: WebSocket): void;
  opened(): void;
  /** Called when the socket closes. `code` is given only if there will be no reconnection. */
  dropped(why: string, code?: number, links?: Link[]): void;
}

/** Keeps a socket open to the page's own address. Returns a function that closes it. */
export function keepOpen<Message>(
  query: () => Record<string, string>,
  listener: SocketListener<Message>,
): () => void {
  let socket: WebSocket;
  let retryMs = FIRST_RETRY_MS;
  function open(): void {
    const address = new URL(`?${new URLSearchParams(query())}`, location.href);
    socket = new WebSocket(address.href.replace(/^http/, "ws"));
    let closing: ClosingMessage | undefined;
    socket.onopen = () => listener.opened();
    socket.onmessage = ({ data }) => {
      retryMs = FIRST_RETRY_MS;
      const message = JSON.parse(data);
      if ("closing" in message) closing = message;
      else listener.message(message, socket);
    };
    socket.onclose = ({ code, reason }) => {
      if (code === CLOSED.elsewhere || code === CLOSED.refused) {
        return listener.dropped(closing?.closing ?? reason, code, closing?.links);
      }
      listener.dropped(`${reason || "The connection is lost."} Trying again…`);
      // The jitter keeps clients that were disconnected together from all reconnecting at once.
      setTimeout(open, retryMs * (0.5 + Math.random()));
      retryMs = Math.min(2 * retryMs, LONGEST_RETRY_MS);
    };
  }
  open();
  return () => {
    socket.onclose = null;
    socket.close();
  };
}
