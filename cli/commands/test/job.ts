// The part of `test` that a pool's threads do: running a test, and preparing its update.

import { existsSync, readFileSync } from "node:fs";
import { builtInGame } from "../../../games/catalog.ts";
import { InputError, withErrorPlace } from "../../../games/core/errors.ts";
import type { Game } from "../../../games/core/game.ts";
import { applyEdits, setValue, withPictures } from "../../../replays/formats/script-edit.ts";
import { Script } from "../../../replays/formats/script.ts";
import { rerunScript, type ScriptRerun } from "../../../replays/play/rerun-script.ts";
import { digest } from "../../../replays/session/digest.ts";
import { findGame } from "../../../replays/session/find-game.ts";
import type { Header } from "../../../replays/session/header.ts";
import { type Log, rowsOf } from "../../../replays/session/log.ts";
import { type Rerun, rerunInBatches } from "../../../replays/session/rerun.ts";
import { unlessDamaged } from "../../../replays/store/db/damage.ts";
import { DAMAGED } from "../../../replays/store/db/errors.ts";
import { loadSession, summaryOf } from "../../../replays/store/sessions/sessions.ts";
import type { SessionFlags } from "../../flags/shared.ts";
import { notBuiltIn, ownGames } from "../../lookup/games.ts";
import { gameOfScript } from "../../lookup/script-game.ts";
import { ItemDatabase, type NamedItem, type StoredItem } from "../../lookup/session-items.ts";
import { loadLog, readRecordingFile } from "../../lookup/sessions.ts";
import { fileBytes } from "../../process/file-bytes.ts";
import { interrupted } from "../../process/interrupt.ts";
import type { ItemRunner, Job, Pauser } from "../../process/pool-chunk.ts";
import { kindOfFile, NotATest } from "./files.ts";
import { type Difference, differenceOf } from "./outcome.ts";

export type TestSetup = SessionFlags & { update?: boolean; pictures?: boolean };

/** `isNamed` is false for a file that was found in a folder. */
export type FileItem = { file: string; isNamed: boolean };
export type TestItem = FileItem | NamedItem | StoredItem;

/** What was found out about an item. It is empty for a test that passes. */
export interface Tested {
  difference?: Difference;
  /** The file's new content, under `--update`: a script's text, or a recording's log. */
  update?: string | Log;
  /** Why the test could not be run, or could not be updated. */
  error?: string;
  /** Why the item is no test. */
  skipped?: string;
  isRecording?: boolean;
}

const UNSTABLE = "it is not updated, because the game plays differently each time; " +
  "`reprise check` can find the cause";

export const job: Job<TestSetup, TestItem, Tested> = {
  url: import.meta.url,
  open: async (flags) => new TestRunner(flags, await ownGames(flags)),
};

class TestRunner implements ItemRunner<TestItem, Tested> {
  readonly #database = new ItemDatabase();

  constructor(readonly flags: TestSetup, readonly own: Game[]) {}

  async run(item: TestItem, pauser: Pauser): Promise<Tested> {
    try {
      if ("file" in item) return await this.#testFile(item.file, pauser);
      if ("db" in item) return await this.#testStored(item, pauser);
      const log = await loadLog(this.flags, item.name);
      return await this.#testLog(log.id, log, pauser);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      if (!(error instanceof NotATest && "file" in item)) return { error: error.message };
      return item.isNamed ? { error: error.at(item.file).message } : { skipped: error.message };
    }
  }

  close(): void {
    this.#database.close();
  }

  async #testFile(path: string, pauser: Pauser): Promise<Tested> {
    if (!existsSync(path)) throw new InputError(`${path}: no such file or folder`);
    if (await kindOfFile(path) === "script") return this.#testScript(path, pauser);
    const log = await readRecordingFile(path, () => pauser.pause());
    return { ...await this.#testLog(path, log, pauser), isRecording: true };
  }

  /** With `--game`, only that game's sessions are tests. Without, those of any known game are. */
  async #testStored(item: StoredItem, pauser: Pauser): Promise<Tested> {
    const db = this.#database.of(item);
    const header = unlessDamaged(() => summaryOf(db, item.id));
    const game = header && findGame(header, this.own);
    if (header && (!game || (this.flags.game && !this.own.includes(game)))) {
      return { skipped: header.game };
    }
    const loaded = unlessDamaged(() => [loadSession(db, item.id, item.key)]);
    if (!loaded) throw new InputError(`${item.id}: ${DAMAGED}`);
    return loaded[0] ? await this.#testLog(item.id, loaded[0], pauser, false) : {};
  }

  #gameOf(name: string, header: Header): Game {
    const game = findGame(header, this.own);
    if (game) return game;
    throw new InputError(
      `${name}: ${builtInGame(header.game) ? "this " : ""}${notBuiltIn(header.game)}`,
    );
  }

  async #testLog(name: string, old: Log, pauser: Pauser, drawsEachStep = true): Promise<Tested> {
    const game = this.#gameOf(name, old);
    const play = (log: Log): Promise<Rerun> =>
      pauser.runItem(rerunInBatches(game, log, drawsEachStep)).catch(rethrowAt(name));
    const run = await play(old);
    const difference = differenceOf(name, game.id, run, old);
    const isOutdated = difference !== undefined || !hasRules(game, old.rules);
    if (!this.flags.update || !isOutdated || run.misfit || run.crash) return { difference };
    const update = updatedLog(old, run.session!.log);
    const isStable = !differenceOf(name, game.id, await play(update));
    return isStable ? { difference, update } : { difference, error: `${name}: ${UNSTABLE}` };
  }

  async #testScript(path: string, pauser: Pauser): Promise<Tested> {
    const open = (text: string): Promise<Script> =>
      Script.open(path, ReadableStream.from([new TextEncoder().encode(text)]), "file");
    const play = async (script: Script): Promise<ScriptRerun> => {
      const run = await rerunScript(game, script, interrupted);
      await pauser.pause();
      return run;
    };
    const script = await Script.open(path, fileBytes(path), "file");
    const game = gameOfScript(script, this.own, this.flags.game);
    const firstAnswer = (await script.peek())?.line;
    const run = await play(script);
    const difference = differenceOf(path, game.id, run);
    const addsPictures = this.flags.pictures && script.pictures.length === 0;
    const { rules = game.rules, rulesLine } = script;
    const isOutdated = difference !== undefined || addsPictures || !hasRules(game, rules);
    if (!this.flags.update || !isOutdated || run.misfit || run.crash) return { difference };

    let text = withErrorPlace(path, () => readFileSync(path, "utf8"));
    if (addsPictures) text = withPictures(text, firstAnswer);
    const final = addsPictures ? await play(await open(text)) : run;
    // A picture that was never drawn before may crash the game.
    if (final.crash) return { difference: differenceOf(path, game.id, final) };
    if (rules !== game.rules) setValue(final.edits, rulesLine!, game.rules);
    const update = applyEdits(text, final.edits);
    const isStable = !differenceOf(path, game.id, await play(await open(update)));
    return isStable ? { difference, update } : { difference, error: `${path}: ${UNSTABLE}` };
  }
}

function rethrowAt(place: string): (error: unknown) => never {
  return (error) => {
    throw error instanceof InputError ? error.at(place) : error;
  };
}

/** Whether other commands can still run a file that names these rules. If not, it is updated. */
function hasRules(game: Game, rules: number): boolean {
  return [game, ...game.earlier ?? []].some((version) => version.rules === rules);
}

/**
 * Returns today's log with the old notes, and a bot's error if play still stops there. Nobody
 * played this game, so it gets an id of its own, and its seed counts as chosen, which keeps it
 * unranked.
 */
function updatedLog(old: Log, now: Log): Log {
  const error = old.error?.source === "bot" && now.stopped !== null ? old.error : undefined;
  const notes = old.notes && rowsOf(old.notes, 0, now.steps + (error ? 1 : 0));
  const id = digest(now).replace(/^(.{8})(.{4})(.{4})(.{4})(.{12}).*/, "$1-$2-$3-$4-$5");
  return { ...now, id, freshSeed: false, error, notes };
}
