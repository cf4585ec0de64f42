// Notices when a game's module, or a file that it imports, is saved.

import { statSync } from "node:fs";
import { resolve } from "node:path";
import type { Game } from "../../games/core/game.ts";
import { reloadGame } from "../load-game.ts";
import { localFilesOf } from "../modules/bundler.ts";

/**
 * Files are polled, since that also works for one that is replaced by a rename, is in a folder that
 * does not exist yet, or is on a disk shared with a container.
 */
const POLL_MS = 40;

/** Returns a text that changes whenever the file does, and the time of that change. */
function versionOf(file: string): { stamp: string; changedMs: number } {
  try {
    const { ino, size, mtimeMs, ctimeMs } = statSync(file);
    return { stamp: `${ino} ${size} ${mtimeMs} ${ctimeMs}`, changedMs: Math.max(mtimeMs, ctimeMs) };
  } catch {
    return { stamp: "missing", changedMs: 0 };
  }
}

export class ModuleWatcher implements Disposable {
  /** The stamp of each file, as it was last seen. */
  #stamps = new Map<string, string>();
  /** Whether a file has changed, and `onSave` has not been called for it yet. */
  #hasChanged = false;
  #loads = 0;
  readonly #timer = setInterval(() => this.#poll(), POLL_MS);

  /** `onSave` is called once for files that are saved together. `others` are watched as well. */
  constructor(
    readonly path: string,
    readonly onSave: () => void,
    readonly others: readonly string[] = [],
  ) {
    this.#watch([resolve(path)], Infinity);
  }

  /** Loads the game as its files are now, or throws an `InputError`. Then watches those files. */
  async load(): Promise<Game> {
    const startedMs = Date.now();
    const load = ++this.#loads;
    this.#readStamps();
    this.#hasChanged = false;
    try {
      return await reloadGame(this.path);
    } finally {
      // Listing takes as long as loading, so the picture does not wait for it. It fails if the
      // module's folder has gone, and then the last list is the one to watch.
      localFilesOf(this.path).then(
        (files) => load === this.#loads && this.#watch(files, startedMs),
        () => {},
      );
    }
  }

  [Symbol.dispose](): void {
    clearInterval(this.#timer);
  }

  /** A file that is new to the list counts as saved if it has changed since `loadedMs`. */
  #watch(files: string[], loadedMs: number): void {
    this.#stamps = new Map([...files, ...this.others].map((file) => {
      const known = this.#stamps.get(file);
      if (known !== undefined) return [file, known];
      const { stamp, changedMs } = versionOf(file);
      if (changedMs > loadedMs) this.#hasChanged = true;
      return [file, stamp];
    }));
  }

  /** Reads every file's stamp again, and returns whether any has changed. */
  #readStamps(): boolean {
    const before = this.#stamps;
    this.#stamps = new Map([...before.keys()].map((file) => [file, versionOf(file).stamp]));
    return [...before].some(([file, stamp]) => this.#stamps.get(file) !== stamp);
  }

  /** Waits for a poll with no change, so that a file that is still being written is not loaded. */
  #poll(): void {
    if (this.#readStamps()) this.#hasChanged = true;
    else if (this.#hasChanged) {
      this.#hasChanged = false;
      this.onSave();
    }
  }
}
