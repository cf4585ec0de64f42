import assert from "node:assert/strict";
import { builtInGame } from "../games/catalog.ts";
import { InputError } from "../games/core/errors.ts";
import type { Game } from "../games/core/game.ts";
import { writeRecording } from "../replays/formats/recording.ts";
import { SessionEngine } from "../replays/session/engine.ts";
import type { Header } from "../replays/session/header.ts";
import type { Log } from "../replays/session/log.ts";
import { runToEnd } from "../replays/session/work.ts";
import { Database } from "../replays/store/db/database.ts";
import { Importer } from "../replays/store/sessions/import.ts";
import { saveSession } from "../replays/store/sessions/sessions.ts";
import { ROOT } from "./sandbox.ts";
import { playRandomly } from "./sessions.ts";

export const sample = (game: string) => `${ROOT}replays/samples/${game}.jsonl`;

export const gameOf = (log: Log) => builtInGame(log.game)!;

/**
 * A session that is ranked unless `given` says otherwise. Its inputs are random, and hang on the
 * seed alone, so a smaller `maxSteps` gives the start of the same session.
 */
export function played(game: Game, seed: number, given: Partial<Header> = {}, maxSteps = 300) {
  const session = new SessionEngine(game, {
    origin: "live",
    player: "Ann",
    freshSeed: true,
    id: `${String(seed).padStart(8, "0")}-${game.id}`,
    seed,
    epochMs: seed * 1000,
    startedMs: seed * 1000,
    ...given,
  });
  return playRandomly(session, maxSteps).log;
}

export const recordingOf = (log: Log) => [...writeRecording(log)].join("");

/** Stores sessions as they are, without running them. */
export function store(path: string, logs: Log[]) {
  using db = new Database(path, "write");
  for (const log of logs) saveSession(db, gameOf(log), log);
}

/** A stream that gives `content` in reads of `size` bytes. */
export async function* bytesOf(content: string | Uint8Array, size = 65_536) {
  const bytes = typeof content === "string" ? new TextEncoder().encode(content) : content;
  for (let i = 0; i < bytes.length; i += size) yield bytes.subarray(i, i + size);
}

/**
 * A reader's refusal, which must not be a fault of the reader that `withErrorPlace` has dressed up.
 */
export function assertNamed(error: unknown, place: RegExp) {
  assert.match((error as Error).message, place);
  for (let cause = error; cause instanceof Error; cause = cause.cause) {
    assert.ok(cause instanceof InputError, cause.stack);
  }
}

/** Imports one session, and throws if it is refused. */
export function importSession(db: Database, game: Game, log: Log) {
  const importer = new Importer(db);
  runToEnd(importer.add(game, log, ({ status }) => {
    if (status instanceof InputError) throw status;
  }));
  importer.flush();
}
