// Telling a file's format, and bringing it up to date.

import type { DatabaseSync } from "node:sqlite";
import { quote } from "../../../games/core/errors.ts";
import { StorageError } from "../../session/errors.ts";
import { APPLICATION_ID, MIGRATIONS } from "./schema.ts";
import { DAMAGED, FOREIGN } from "./errors.ts";

/** The statements in `migrations` that make tables and triggers, as SQLite keeps them. */
function definitions(migrations: readonly string[]): string[] {
  return migrations.join("").match(/^CREATE TABLE [^;]+|^CREATE TRIGGER [^]+?^END/gm) ?? [];
}

/** The names of reprise's tables. */
export const TABLES: string[] = MIGRATIONS.join("").match(/(?<=^CREATE TABLE )\w+/gm)!;

/**
 * A view in a table's place, or a trigger, could run without end or change what is stored. Tables,
 * views and indexes that a user has added for their own queries do neither.
 */
function refuseAltered(schema: Record<string, unknown>[], format: number): void {
  const ours = definitions(MIGRATIONS.slice(0, format));
  const changed = ours.find((definition) => !schema.some(({ sql }) => sql === definition));
  const added = schema.find(({ type, sql }) =>
    /trigger/i.test(String(type)) && !ours.includes(String(sql))
  );
  if (!changed && !added) return;
  const fault = changed
    ? `${quote(changed.split(" ")[2])} is missing or changed`
    : `the trigger ${quote(added!.name)} was added`;
  throw new StorageError(`its schema is not reprise's (${fault}), so it was left as it is`);
}

/** The file's format, which is 0 if it is empty. Throws unless this release can use it. */
export function formatOf(sqlite: DatabaseSync): number {
  // One transaction, since another process may be migrating.
  sqlite.exec("SAVEPOINT looking");
  const [owner, format] = ["application_id", "user_version"]
    .map((name) => Number(sqlite.prepare(`PRAGMA ${name}`).get()![name]));
  const schema = sqlite.prepare("SELECT type, name, sql FROM sqlite_schema").all();
  sqlite.exec("RELEASE looking");
  if (owner === APPLICATION_ID ? format < 1 : owner || format || schema.length) {
    throw new StorageError(FOREIGN);
  }
  if (format > MIGRATIONS.length) {
    throw new StorageError(
      `it is from a newer reprise (format ${format}; this one reads up to ${MIGRATIONS.length}), ` +
        "so it was left as it is",
    );
  }
  refuseAltered(schema, format);
  return format;
}

/** Brings the file to the latest format, in one transaction. */
export function migrate(sqlite: DatabaseSync): void {
  sqlite.exec("BEGIN IMMEDIATE");
  // The format is read under the lock, as another process may have got there first.
  for (const migration of MIGRATIONS.slice(formatOf(sqlite))) sqlite.exec(migration);
  sqlite.exec(`PRAGMA application_id = ${APPLICATION_ID};
    PRAGMA user_version = ${MIGRATIONS.length}; COMMIT`);
}

/**
 * Gives a reader the tables that its file's format lacks, empty and in memory, so that no query
 * needs to know the format.
 */
export function addStandIns(sqlite: DatabaseSync, format: number): void {
  sqlite.exec("PRAGMA temp_store = memory");
  for (const definition of definitions(MIGRATIONS.slice(format))) {
    if (definition.startsWith("CREATE TABLE")) sqlite.exec(definition.replace(" ", " TEMP "));
  }
}

/**
 * Makes SQLite read a file that is shorter than its header says. It then also passes over mistakes
 * in the schema, so nothing but reprise's own statements may stand there.
 */
export function tolerateCut(sqlite: DatabaseSync): void {
  sqlite.exec("PRAGMA writable_schema = on");
  const schema = sqlite.prepare("SELECT name, sql FROM sqlite_schema").all();
  const isOurs = ({ name, sql }: Record<string, unknown>): boolean =>
    sql === null ? name !== null : MIGRATIONS.join("").includes(`${sql};`);
  if (!schema.every(isOurs)) throw new StorageError(DAMAGED);
}
