import assert from "node:assert/strict";
import { readdirSync, statSync } from "node:fs";
import { DatabaseSync } from "node:sqlite";
import { flappy } from "../../games/flappy/flappy.ts";
import { Database } from "../../replays/store/db/database.ts";
import { saveSession } from "../../replays/store/sessions/sessions.ts";
import { REPRISE, ROOT, type Sandbox, until } from "../sandbox.ts";
import { begin } from "../sessions.ts";
import { KEYS, Terminal } from "../terminal.ts";

/** A database of format 1. */
export const GOLDEN = `${ROOT}tests/golden/schema-1.db`;

export const TICKS_A_SECOND = 100;
/** The bird starts too high to land, and the gaps are too wide to miss. */
const ENDLESS = { high: 100_000, roll_range: 1_000_000, speed_v: TICKS_A_SECOND };
export const FLIGHT = [
  "flappy",
  ...Object.entries(ENDLESS).flatMap(([key, value]) => ["--set", `${key}=${value}`]),
];

/** A game of flappy at a terminal, whose player keeps pressing Enter. */
export class LiveGame extends Terminal {
  // Enter also ends the pause that follows a stall of a busy machine.
  readonly #player = setInterval(() => this.fullScreen && this.type(KEYS.enter), 40);

  constructor(box: Sandbox, program = REPRISE) {
    super(box, FLIGHT, { program, columns: 200, rows: 40 });
  }

  /** The game's clock as the title bar shows it, to a tenth of a second. */
  get seconds() {
    return Number(/UTC +([\d.]+)s/.exec(this.text)?.[1] ?? 0);
  }

  async playFor(seconds: number) {
    const goal = this.seconds + seconds;
    await until(() => this.seconds >= goal, () => `${goal} s in:\n${this.text}`);
  }

  /** Quits, and returns the steps that the last screen reports, with its text. */
  async quit(code = 0) {
    clearInterval(this.#player);
    await this.type(KEYS.ctrlC + KEYS.ctrlC);
    const text = await this.ends(code);
    return { text, steps: Number(/after ([\d,]+) steps/.exec(text)![1].replaceAll(",", "")) };
  }

  override [Symbol.asyncDispose]() {
    clearInterval(this.#player);
    return super[Symbol.asyncDispose]();
  }
}

/** Stores a flight of each length in `steps`, in the database at `path`. */
export function storeFlights(path: string, steps: number[], ticksAFlap = 5) {
  using db = new Database(path, "write");
  steps.forEach((length, seed) => {
    const session = begin(flappy, seed, ENDLESS);
    while (session.log.steps < length) {
      session.answer(session.log.steps % ticksAFlap ? "wait" : "flap");
    }
    saveSession(db, flappy, session.log);
  });
}

/** Every session verifies, and SQLite finds no damage. Returns the number of sessions. */
export async function assertSound(box: Sandbox): Promise<number> {
  const { verified, failed } = await box.json(["verify", "--all"]);
  assert.deepEqual(failed, []);
  assert.deepEqual(box.sql("PRAGMA integrity_check"), [{ integrity_check: "ok" }]);
  assert.deepEqual(box.sql("PRAGMA foreign_key_check"), []);
  return verified;
}

/** What is stored, in a form that does not depend on the order of storing. */
export function contents(box: Sandbox, path = box.db) {
  const rows = (table: string) => `(SELECT count(*) FROM ${table} WHERE session = key) ${table}`;
  return box.sql(
    `SELECT id, steps, ending, score, ${["inputs", "draws", "checkpoints"].map(rows)}
     FROM sessions WHERE origin <> 'live' ORDER BY id`,
    path,
  );
}

/** Every file in the sandbox, with its bytes. */
export function files(box: Sandbox) {
  return readdirSync(box.dir, { recursive: true, encoding: "utf8" }).sort()
    .filter((name) => statSync(box.path(name)).isFile())
    .map((name) => [name, Deno.readFileSync(box.path(name)).toBase64()]);
}

export function execute(path: string, sql: string) {
  using sqlite = new DatabaseSync(path);
  sqlite.exec(sql);
}
