import { CLOSED } from "../protocol.ts";

export function send(socket: WebSocket, message: unknown): void {
  // A client that sends and never reads must not fill the server's memory.
  if (socket.bufferedAmount > 2 ** 22) socket.close(CLOSED.later, "The connection is too slow.");
  else if (socket.readyState === WebSocket.OPEN) socket.send(JSON.stringify(message));
}
