// Detects a database's format version, and migrates it to the latest.

import type { DatabaseSync } from "node:sqlite";
import { quote } from "../../../games/core/errors.ts";
import { StorageError } from "../../session/errors.ts";
import { DAMAGED, FOREIGN } from "./errors.ts";
import { APPLICATION_ID, MIGRATIONS } from "./schema.ts";

/**
 * Returns the CREATE TABLE and CREATE TRIGGER statements in `migrations`, as SQLite stores them.
 */
function definitions(migrations: readonly string[]): string[] {
  return migrations.join("").match(/^CREATE TABLE [^;]+|^CREATE TRIGGER [^]+?^END/gm) ?? [];
}

/** The names of reprise's tables. */
export const TABLES: string[] = MIGRATIONS.join("").match(/(?<=^CREATE TABLE )\w+/gm)!;

/**
 * Throws if one of reprise's tables or triggers is missing or changed, or if a trigger was added. A
 * trigger, or a view that replaces a table, could run forever or change stored data. Extra tables,
 * views and indexes can do neither, so users may add them for their own queries.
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

/** Returns the file's format version, or 0 if it is empty. Throws if this release cannot use it. */
export function formatOf(sqlite: DatabaseSync): number {
  // Read everything in one transaction, because another process may be migrating the file.
  sqlite.exec("SAVEPOINT read_format");
  const [applicationId, format] = ["application_id", "user_version"]
    .map((name) => Number(sqlite.prepare(`PRAGMA ${name}`).get()![name]));
  const schema = sqlite.prepare("SELECT type, name, sql FROM sqlite_schema").all();
  sqlite.exec("RELEASE read_format");
  if (applicationId === APPLICATION_ID ? format < 1 : applicationId || format || schema.length) {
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

/** Brings the file to the latest format, in one transaction. `note` is told of each rename. */
export function migrate(sqlite: DatabaseSync, note?: (message: string) => void): void {
  sqlite.exec("BEGIN IMMEDIATE");
  // The format is read again under the write lock, in case another process has just migrated.
  const format = formatOf(sqlite);
  const renamed = renameUsersObjects(sqlite, format);
  for (const migration of MIGRATIONS.slice(format)) sqlite.exec(migration);
  sqlite.exec(`PRAGMA application_id = ${APPLICATION_ID};
    PRAGMA user_version = ${MIGRATIONS.length}; COMMIT`);
  for (const name of renamed) {
    note?.(`This release needs the name ${name} in the database, so yours is now ${name}_own.`);
  }
}

function namesIn(migrations: readonly string[]): Set<string> {
  return new Set(migrations.join("").match(/(?<=^CREATE (?:TABLE|INDEX|UNIQUE INDEX) )\w+/gm));
}

/**
 * Adds `_own` to the name of any table, view or index of the user's that a later format needs for
 * one of its own. Returns the old names.
 */
function renameUsersObjects(sqlite: DatabaseSync, format: number): string[] {
  const needed = namesIn(MIGRATIONS).difference(namesIn(MIGRATIONS.slice(0, format)));
  const find = sqlite.prepare("SELECT type, sql FROM sqlite_schema WHERE lower(name) = ?");
  return [...needed].filter((name) => {
    const found = find.get(name) as { type: string; sql: string } | undefined;
    if (found?.type === "table") sqlite.exec(`ALTER TABLE ${name} RENAME TO ${name}_own`);
    else if (found) {
      // Views and indexes cannot be renamed, but they hold no data of their own.
      sqlite.exec(`DROP ${found.type} ${name}`);
      sqlite.prepare(found.sql.replace(new RegExp(`\\b${name}\\b`, "i"), "$&_own")).run();
    }
    return found;
  });
}

/**
 * Creates the tables that an older format lacks as empty in-memory tables, so that read queries
 * work on any format.
 */
export function addMissingTables(sqlite: DatabaseSync, format: number): void {
  sqlite.exec("PRAGMA temp_store = memory");
  for (const definition of definitions(MIGRATIONS.slice(format))) {
    if (definition.startsWith("CREATE TABLE")) sqlite.exec(definition.replace(" ", " TEMP "));
  }
}

/**
 * Makes SQLite read a file that is shorter than its header says. The same setting makes SQLite
 * ignore errors in the schema, so this throws if the schema has any statement that is not
 * reprise's.
 */
export function tolerateTruncation(sqlite: DatabaseSync): void {
  sqlite.exec("PRAGMA writable_schema = on");
  const schema = sqlite.prepare("SELECT name, sql FROM sqlite_schema").all();
  const isOurs = ({ name, sql }: Record<string, unknown>): boolean =>
    sql === null ? name !== null : MIGRATIONS.join("").includes(`${sql};`);
  if (!schema.every(isOurs)) throw new StorageError(DAMAGED);
}
