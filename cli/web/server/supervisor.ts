// Keeps the server's port open while its database file is away, and starts again when it is back.

import { once } from "node:events";
import { setTimeout as delay } from "node:timers/promises";
import { StorageError } from "../../../replays/session/errors.ts";
import { Database } from "../../../replays/store/db/database.ts";
import { fileIdentity, isUnused } from "../../../replays/store/db/file-identity.ts";
import { unavailableResponse } from "../pages/unavailable.tsx";
import { CLOSED } from "../protocol.ts";
import type { Bindings } from "./http.ts";
import { type Service, type ServiceSettings, startService } from "./service.ts";

const POLL_MS = 250;
/** A state is reported once it has been seen this often, since a thread takes a moment to end. */
const POLLS_BEFORE_ADVICE = 4;
const PAUSED = "The server's database file has gone. Tell the organiser, who can put it back.";

function whenAborted(signal: AbortSignal): Promise<unknown> {
  return signal.aborted ? Promise.resolve() : once(signal, "abort");
}

export class Supervisor implements AsyncDisposable {
  readonly #path: string;
  readonly #identity: string | undefined;
  /** Undefined while the file is away. */
  #service: Service | undefined;
  readonly #sockets = new Set<WebSocket>();
  /** Resolves if the database file of the current service goes. */
  #gone = Promise.withResolvers<void>();

  /** Takes over `db`, and closes it in the end. */
  constructor(db: Database, public settings: ServiceSettings) {
    this.#path = db.path;
    this.#identity = fileIdentity(db.path);
    this.#start(db);
  }

  /** Resolves once pages can be served without a wait, or when `stop` is aborted. */
  async ready(stop: AbortSignal): Promise<void> {
    await Promise.race([whenAborted(stop), this.#service?.ready]);
  }

  fetch(request: Request, { upgrade, ...bindings }: Bindings): Response | Promise<Response> {
    const service = this.#service;
    if (!service) return unavailableResponse(PAUSED);
    const upgradeAndTrack: Bindings["upgrade"] = upgrade && ((open) =>
      upgrade((socket) => {
        if (this.#service !== service) return socket.close(CLOSED.later, PAUSED);
        this.#sockets.add(socket);
        socket.addEventListener("close", () => this.#sockets.delete(socket));
        open(socket);
      }));
    return service.fetch(request, { ...bindings, upgrade: upgradeAndTrack });
  }

  /** Resolves when `stop` is aborted. Until then, pauses the server whenever its file is away. */
  async run(stop: AbortSignal): Promise<void> {
    const stopped = whenAborted(stop);
    while (!stop.aborted) {
      await Promise.race([stopped, this.#gone.promise]);
      if (stop.aborted) return;
      this.#gone = Promise.withResolvers();
      this.settings.reportError(
        `the database ${this.#path} was moved, deleted or replaced, so the server has paused. ` +
          "Move the file back and it will carry on, or restart the server to use another.",
      );
      for (const socket of this.#sockets) socket.close(CLOSED.later, PAUSED);
      await this[Symbol.asyncDispose]();
      await this.#startWhenBack(stop);
    }
  }

  /** Serves the games of another registry. Open pages reconnect, and their games go on. */
  async restart(registry: ServiceSettings["registry"]): Promise<void> {
    this.settings = { ...this.settings, registry };
    if (!this.#service) return;
    const db = new Database(this.#path, "write");
    for (const socket of this.#sockets) socket.close(CLOSED.later, "A game has been reloaded.");
    await this[Symbol.asyncDispose]();
    this.#start(db);
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await using _service = this.#service;
    this.#service = undefined;
  }

  #start(db: Database): void {
    const service = this.#service = startService(db, this.settings);
    service.gone.then(() => this.#service === service && this.#gone.resolve());
  }

  async #startWhenBack(stop: AbortSignal): Promise<void> {
    let last: string | undefined;
    for (let polls = 0; !this.#service; polls++) {
      await delay(POLL_MS);
      if (stop.aborted) return;
      const advice = this.#tryToStart();
      if (advice !== last) polls = 0;
      if (advice && polls === POLLS_BEFORE_ADVICE) this.settings.warn(advice);
      last = advice;
    }
    this.settings.note(`The database ${this.#path} is back, and the server has carried on.`);
  }

  /** Starts the service if that is safe. Otherwise returns any further advice for the organiser. */
  #tryToStart(): string | undefined {
    const path = this.#path;
    const identity = fileIdentity(path);
    if (identity === undefined) return;
    // Another file may be half copied, or an empty one that some command has just created.
    if (identity !== this.#identity) {
      return `${path} is now another file. Restart the server to use it, or move the first one back.`;
    }
    if (!isUnused(path)) {
      return `${path} is back, but a program has it open. End that program, or restart the server.`;
    }
    try {
      this.#start(new Database(path, "write"));
    } catch (error) {
      if (!(error instanceof StorageError)) throw error;
      return `${error.message}.`;
    }
  }
}
