// The page's socket, which is opened again whenever it drops.

import { CLOSED } from "../protocol.ts";

const FIRST_RETRY_MS = 200, LONGEST_RETRY_MS = 3000;

/** As `crypto.randomUUID`, which a page that came by plain HTTP does not have. */
export function randomId(): string {
  const digit = (): string => (crypto.getRandomValues(new Uint8Array(1))[0] % 16).toString(16);
  return "xxxxxxxx-xxxx-4xxx-8xxx-xxxxxxxxxxxx".replace(/x/g, digit);
}

export interface SocketListener<Message> {
  message(message: Message, socket: WebSocket): void;
  opened(): void;
  /** With a `code`, the server has closed it for good. */
  dropped(why: string, code?: number): void;
}

/** Keeps a socket open to the page's own address. Returns a function that closes it. */
export function keepOpen<Message>(
  query: () => Record<string, string>,
  listener: SocketListener<Message>,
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
