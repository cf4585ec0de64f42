/** "RPRS": marks a SQLite file as ours. */
export const APPLICATION_ID = 0x52505253;

/**
 * Entry n takes a database from `user_version` n to n + 1. A released entry never changes; a new
 * format is a new entry. docs/storage.md describes the columns.
 */
export const MIGRATIONS: readonly string[] = [`
CREATE TABLE sessions (
  key         INTEGER PRIMARY KEY,
  id          TEXT NOT NULL UNIQUE,
  game        TEXT NOT NULL,
  rules       INTEGER NOT NULL,
  options     TEXT NOT NULL CHECK (json_valid(options)),
  seed        INTEGER NOT NULL,
  fresh_seed  INTEGER NOT NULL,
  epoch_ms    INTEGER NOT NULL,
  started_ms  INTEGER NOT NULL,
  origin      TEXT NOT NULL,
  player      TEXT NOT NULL,
  city        TEXT,
  player_key  TEXT,
  parent      TEXT,
  parent_step INTEGER,
  steps       INTEGER NOT NULL,
  ending      TEXT,
  score       ANY,
  stopped     TEXT,
  unranked    TEXT
) STRICT;
CREATE INDEX sessions_board
  ON sessions (game, unranked, player_key, score DESC, started_ms, id, ending)
  WHERE ending IS NOT NULL;
CREATE INDEX sessions_fresh ON sessions (game, seed) WHERE fresh_seed = 1;
CREATE INDEX sessions_branches ON sessions (parent) WHERE parent IS NOT NULL;

CREATE TABLE inputs (
  session INTEGER NOT NULL REFERENCES sessions,
  step    INTEGER NOT NULL,
  input   TEXT NOT NULL,
  ms      INTEGER,
  PRIMARY KEY (session, step)
) STRICT, WITHOUT ROWID;

CREATE TABLE draws (
  session INTEGER NOT NULL REFERENCES sessions,
  step    INTEGER NOT NULL,
  ord     INTEGER NOT NULL,
  label   TEXT NOT NULL,
  min     INTEGER NOT NULL,
  max     INTEGER NOT NULL,
  value   INTEGER NOT NULL,
  PRIMARY KEY (session, step, ord)
) STRICT, WITHOUT ROWID;

CREATE TABLE checkpoints (
  session INTEGER NOT NULL REFERENCES sessions,
  step    INTEGER NOT NULL,
  state   TEXT NOT NULL CHECK (json_valid(state)),
  PRIMARY KEY (session, step)
) STRICT, WITHOUT ROWID;

-- Unlike a cascade, this works in plain sqlite3, where foreign keys are off.
CREATE TRIGGER delete_rows AFTER DELETE ON sessions BEGIN
  DELETE FROM inputs WHERE session = old.key;
  DELETE FROM draws WHERE session = old.key;
  DELETE FROM checkpoints WHERE session = old.key;
END;

CREATE TABLE players (
  key      TEXT PRIMARY KEY,
  name     TEXT NOT NULL,
  city     TEXT NOT NULL,
  since_ms INTEGER NOT NULL,
  password TEXT
) STRICT, WITHOUT ROWID;

CREATE TABLE batches (
  id     TEXT PRIMARY KEY,
  secret TEXT NOT NULL
) STRICT, WITHOUT ROWID;
`];
