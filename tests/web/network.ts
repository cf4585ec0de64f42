// A network that fails, and requests that no browser would send. Both stay on loopback.

import { Buffer } from "node:buffer";
import { once } from "node:events";
import { type AddressInfo, connect, createServer, type Socket } from "node:net";
import { within } from "../deadline.ts";
import { until } from "../sandbox.ts";
import type { Server } from "./server.ts";

/** Relays connections to a server. Once it is cut, it loses all data and closes nothing. */
export class CuttableLink implements Disposable {
  /** The requests for a WebSocket that have reached the link, whether or not it was cut. */
  socketsTried = 0;
  #isCut = false;
  readonly #ends: Socket[] = [];
  readonly #relay;

  static async start(target: string) {
    const link = new CuttableLink(target);
    await within(once(link.#relay, "listening"), "the link to listen");
    return link;
  }

  private constructor(target: string) {
    this.#relay = createServer((near) => {
      const far = connect(Number(new URL(target).port), "127.0.0.1");
      near.on(
        "data",
        (data) => this.socketsTried += Number(/^upgrade: websocket/im.test(`${data}`)),
      );
      for (const [from, to] of [[near, far], [far, near]]) {
        this.#ends.push(from);
        from.on("data", (data) => this.#isCut || to.write(data));
        from.on("close", () => this.#isCut || to.end());
        from.on("error", () => {});
      }
    }).listen(0, "127.0.0.1");
  }

  get url() {
    return `http://127.0.0.1:${(this.#relay.address() as AddressInfo).port}/`;
  }

  cut() {
    this.#isCut = true;
  }

  /** New connections work again. The old ones are reset, as after a change of network. */
  restore() {
    for (const end of this.#ends.splice(0)) end.destroy();
    this.#isCut = false;
  }

  [Symbol.dispose]() {
    this.restore();
    this.#relay.close();
  }
}

/** Asks for a game of FURY with a WebSocket's key and the given `headers`. */
export async function rawRequest(server: Server, ...headers: string[]) {
  const { host, port } = new URL(server.url);
  const socket = connect(Number(port), "127.0.0.1").on("error", () => {});
  let received = "";
  socket.on("data", (data) => received += Buffer.from(data).toString("latin1"));
  const write = (data: string | Uint8Array) => new Promise((done) => socket.write(data, done));
  const key = ["Sec-WebSocket-Version: 13", `Sec-WebSocket-Key: ${"A".repeat(22)}==`];
  await write(
    ["GET /play/fury HTTP/1.1", `Host: ${host}`, ...key, ...headers, "\r\n"].join("\r\n"),
  );
  return {
    write,
    readUntil: (pattern: RegExp) =>
      until(() => pattern.test(received), () => `${pattern} in ${received}`),
    [Symbol.dispose]: () => void socket.destroy(),
  };
}
