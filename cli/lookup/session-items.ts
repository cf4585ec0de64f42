// Names sessions in plain data, so that any thread of a pool can load them.

import { readableSessionKeys, type SessionKey } from "../../replays/store/db/damage.ts";
import { Database } from "../../replays/store/db/database.ts";
import { openDatabase } from "./database.ts";

/** A recording's path, a session's id, or `last`. */
export interface NamedItem {
  name: string;
}

/** A whole database, by its path. */
export interface DatabaseItem {
  db: string;
}

export interface StoredItem extends DatabaseItem, SessionKey {}

/** Returns the database's path, and every session that can be found in it. */
export async function storedItems(
  flags: { db?: string },
): Promise<{ path: string; sessions: StoredItem[] }> {
  using db = await openDatabase(flags, "salvage");
  const { path } = db;
  return { path, sessions: readableSessionKeys(db).map(({ id, key }) => ({ db: path, id, key })) };
}

/** Keeps a database open for reading, from one item to the next. */
export class ItemDatabase {
  #db: Database | undefined;

  of({ db: path }: DatabaseItem): Database {
    if (this.#db?.path !== path) this.close();
    return this.#db ??= new Database(path, "salvage");
  }

  close(): void {
    this.#db?.[Symbol.dispose]();
    this.#db = undefined;
  }
}
