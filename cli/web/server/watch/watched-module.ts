// One of the modules that `serve --watch` reloads.

import { ModuleWatcher } from "../../../../bench/watch/module-watcher.ts";
import { InputError } from "../../../../games/core/errors.ts";
import type { Game } from "../../../../games/core/game.ts";

export class WatchedModule implements Disposable {
  /** The latest version that loaded. Absent until one has. */
  game: Game | undefined;
  /** Why the latest save cannot be loaded, if it cannot. */
  error: InputError | undefined;
  /** Counts the attempts to load. */
  loads = 0;
  readonly #watcher: ModuleWatcher;
  readonly #loaded = Promise.withResolvers<void>();
  #queue = Promise.resolve();

  /** Starts to load the module. `onLoad` is called after every attempt. */
  constructor(readonly path: string, readonly onLoad: (module: WatchedModule) => void) {
    const load = (): void => void (this.#queue = this.#queue.then(() => this.#load()));
    this.#watcher = new ModuleWatcher(path, load);
    load();
  }

  /** Resolves once a version has loaded. */
  get loaded(): Promise<void> {
    return this.#loaded.promise;
  }

  [Symbol.dispose](): void {
    this.#watcher[Symbol.dispose]();
  }

  async #load(): Promise<void> {
    try {
      this.game = await this.#watcher.load();
      this.error = undefined;
      this.#loaded.resolve();
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      this.error = error;
    }
    this.loads++;
    this.onLoad(this);
  }
}
