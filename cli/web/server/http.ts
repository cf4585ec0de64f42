// Listens for requests and sockets. `Deno.serve` would hold a socket's message of up to 64 MB in
// memory before handing it over, so this uses node:http and ws, which refuses a long message by its
// header.

import { once } from "node:events";
import {
  createServer,
  type IncomingMessage,
  type Server,
  type ServerOptions,
  STATUS_CODES,
} from "node:http";
import type { Duplex } from "node:stream";
import { getRequestListener } from "@hono/node-server";
import { WebSocketServer } from "ws";
import { HEARTBEAT_MS } from "../protocol.ts";
import { MAX_MESSAGE_BYTES } from "./limits.ts";

/** What a handler is told about a request, apart from the `Request` itself. */
export interface Bindings {
  remoteAddr: { hostname: string };
  /** Completes a WebSocket's handshake, and calls `open`. Absent if the request is not for one. */
  upgrade?(open: (socket: WebSocket) => void): void;
}

type Handler = (request: Request, bindings: Bindings) => Response | Promise<Response>;

/** A socket of ws, which has these methods as well as those of a browser's. */
interface ServerSocket extends WebSocket {
  on(event: "pong" | "close" | "error", listener: () => void): void;
  ping(): void;
  terminate(): void;
}

/** A socket is closed when it has left this many pings in a row unanswered. */
const MAX_UNANSWERED_PINGS = 3;
/** This is longer than a page may take to be made, during which its connection is idle too. */
const MAX_IDLE_MS = 150_000;

/** Resolves once the server is listening, and rejects with the system's error if it cannot. */
export async function listen(
  host: string,
  port: number,
  handler: Handler,
  maxIdleMs = MAX_IDLE_MS,
): Promise<Server> {
  const sockets = new WebSocketServer({
    noServer: true,
    clientTracking: false,
    maxPayload: MAX_MESSAGE_BYTES,
  });
  // Any other upgrade, such as curl's offer of HTTP/2, is served as an ordinary request.
  const shouldUpgradeCallback = ({ headers }: IncomingMessage): boolean =>
    headers.upgrade?.toLowerCase() === "websocket";
  const server = createServer(
    { shouldUpgradeCallback } as ServerOptions,
    getRequestListener(
      (request, { incoming }) => handler(request, { remoteAddr: addressOf(incoming.socket) }),
      { overrideGlobalObjects: false },
    ),
  );
  // A client that stops reading would keep its download in memory. WebSockets are not affected.
  server.setTimeout(maxIdleMs);
  server.on("upgrade", async (incoming: IncomingMessage, stream: Duplex, head: Uint8Array) => {
    stream.on("error", () => stream.destroy());
    let isUpgraded = false;
    const upgrade: Bindings["upgrade"] = (open) => {
      isUpgraded = true;
      sockets.handleUpgrade(incoming, stream, head, (socket: ServerSocket) => {
        keepAlive(socket);
        open(socket);
      });
    };
    try {
      const bindings = { remoteAddr: addressOf(incoming.socket), upgrade };
      const response = await handler(requestOf(incoming), bindings);
      if (!isUpgraded) await respond(stream, response);
    } catch {
      // The request's Host header or path cannot be made into a URL.
      stream.destroy();
    }
  });
  await once(server.listen(port, host), "listening");
  return server;
}

function addressOf({ remoteAddress = "" }: { remoteAddress?: string }): Bindings["remoteAddr"] {
  return { hostname: remoteAddress };
}

function requestOf({ url, method, headers }: IncomingMessage): Request {
  return new Request(`http://${headers.host}${url}`, { method, headers: headers as HeadersInit });
}

/** Writes an ordinary response to a request whose upgrade has been declined. */
async function respond(stream: Duplex, response: Response): Promise<void> {
  const { status, headers } = response;
  const lines = [...headers].map(([name, value]) => `${name}: ${value}\r\n`).join("");
  stream.write(`HTTP/1.1 ${status} ${STATUS_CODES[status]}\r\n${lines}connection: close\r\n\r\n`);
  stream.end(await response.bytes(), () => stream.destroy());
}

/**
 * Sends heartbeats, and closes a socket that has gone silent. A page's script cannot see pings, so
 * it is sent an empty message too. Pings are counted rather than timed, so that no page is blamed
 * for time in which the server was not running.
 */
function keepAlive(socket: ServerSocket): void {
  let unanswered = 0;
  const timer = setInterval(() => {
    if (unanswered++ === MAX_UNANSWERED_PINGS) return socket.terminate();
    if (socket.readyState !== WebSocket.OPEN) return;
    socket.ping();
    socket.send("");
  }, HEARTBEAT_MS);
  socket.on("pong", () => unanswered = 0);
  socket.on("close", () => clearInterval(timer));
  // ws closes a socket that breaks the protocol or the size limit, and would throw without this.
  socket.on("error", () => {});
}
