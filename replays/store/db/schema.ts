/** "RPRS" in ASCII. Marks a SQLite file as a reprise database. */
export const APPLICATION_ID = 0x52505253;

/**
 * Entry n migrates a database from `user_version` n to n + 1. Never edit a released entry; add a
 * new one. A migration may add tables and triggers and change indexes, but must not alter a table,
 * so that an old file can be read without migrating it. docs/reference/storage.md describes the
 * columns.
 */
export const MIGRATIONS: readonly string[] = [
  `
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
`,
  `
DROP INDEX IF EXISTS sessions_board;
CREATE INDEX sessions_board
  ON sessions (game, unranked, player_key, score DESC, started_ms, id, ending, rules, player)
  WHERE ending IS NOT NULL;
DROP INDEX IF EXISTS sessions_fresh;
CREATE INDEX sessions_copies ON sessions (game, seed, unranked)
  WHERE fresh_seed = 1 AND ending IS NOT NULL;
CREATE INDEX sessions_open ON sessions (game, seed) WHERE fresh_seed = 1 AND ending IS NULL;
CREATE INDEX sessions_player ON sessions (player_key) WHERE player_key IS NOT NULL;

CREATE TABLE imported_sessions (
  session    INTEGER PRIMARY KEY REFERENCES sessions,
  began_here INTEGER NOT NULL
) STRICT;

CREATE TABLE imported_players (
  player TEXT PRIMARY KEY REFERENCES players
) STRICT, WITHOUT ROWID;

CREATE TABLE owners (
  session INTEGER PRIMARY KEY REFERENCES sessions,
  owner   TEXT NOT NULL
) STRICT;
CREATE INDEX owners_owner ON owners (owner);

CREATE TABLE holds (
  session  INTEGER PRIMARY KEY REFERENCES sessions,
  holder   TEXT NOT NULL,
  until_ms INTEGER NOT NULL
) STRICT;

CREATE TABLE logins (
  token    TEXT PRIMARY KEY,
  player   TEXT NOT NULL REFERENCES players,
  until_ms INTEGER NOT NULL
) STRICT, WITHOUT ROWID;

CREATE TABLE former_players (
  digest   TEXT NOT NULL,
  until_ms INTEGER NOT NULL,
  player   TEXT REFERENCES players,
  PRIMARY KEY (digest, until_ms)
) STRICT, WITHOUT ROWID;

CREATE TABLE challenges (
  key       INTEGER PRIMARY KEY,
  slug      TEXT NOT NULL UNIQUE,
  name      TEXT NOT NULL,
  game      TEXT NOT NULL,
  rules     INTEGER NOT NULL,
  options   TEXT NOT NULL CHECK (json_valid(options)),
  opens_ms  INTEGER NOT NULL,
  closes_ms INTEGER
) STRICT;

CREATE TABLE rounds (
  challenge INTEGER NOT NULL REFERENCES challenges,
  round     INTEGER NOT NULL,
  seed      INTEGER NOT NULL,
  PRIMARY KEY (challenge, round)
) STRICT, WITHOUT ROWID;

CREATE TABLE attempts (
  challenge   INTEGER NOT NULL REFERENCES challenges,
  player      TEXT NOT NULL REFERENCES players,
  round       INTEGER NOT NULL,
  session     INTEGER UNIQUE REFERENCES sessions,
  begun_ms    INTEGER NOT NULL,
  finished_ms INTEGER,
  PRIMARY KEY (challenge, player, round)
) STRICT, WITHOUT ROWID;

CREATE TABLE seats (
  session    INTEGER NOT NULL REFERENCES sessions,
  seat       INTEGER NOT NULL,
  origin     TEXT NOT NULL,
  player     TEXT NOT NULL,
  city       TEXT,
  player_key TEXT,
  owner      TEXT,
  score      ANY,
  PRIMARY KEY (session, seat)
) STRICT, WITHOUT ROWID;
CREATE INDEX seats_player ON seats (player_key) WHERE player_key IS NOT NULL;
CREATE INDEX seats_owner ON seats (owner) WHERE owner IS NOT NULL;

CREATE TRIGGER forget_session AFTER DELETE ON sessions BEGIN
  DELETE FROM imported_sessions WHERE session = old.key;
  DELETE FROM owners WHERE session = old.key;
  DELETE FROM holds WHERE session = old.key;
  DELETE FROM seats WHERE session = old.key;
  UPDATE attempts SET session = NULL WHERE session = old.key;
END;

CREATE TRIGGER forget_player AFTER DELETE ON players BEGIN
  DELETE FROM imported_players WHERE player = old.key;
  DELETE FROM logins WHERE player = old.key;
  DELETE FROM attempts WHERE player = old.key;
  UPDATE former_players SET player = NULL WHERE player = old.key;
END;
`,
  `
CREATE TABLE session_errors (
  session INTEGER PRIMARY KEY REFERENCES sessions,
  step    INTEGER NOT NULL,
  source  TEXT NOT NULL,
  seat    INTEGER,
  input   TEXT,
  message TEXT NOT NULL,
  trace   TEXT
) STRICT;

CREATE TABLE step_notes (
  session  INTEGER NOT NULL REFERENCES sessions,
  step     INTEGER NOT NULL,
  seat     INTEGER,
  note     TEXT CHECK (note IS NULL OR json_valid(note)),
  cut      INTEGER NOT NULL,
  refused  TEXT CHECK (refused IS NULL OR json_valid(refused)),
  think_ms INTEGER,
  PRIMARY KEY (session, step)
) STRICT;

CREATE TRIGGER delete_notes AFTER DELETE ON sessions BEGIN
  DELETE FROM session_errors WHERE session = old.key;
  DELETE FROM step_notes WHERE session = old.key;
END;

CREATE INDEX sessions_started ON sessions (started_ms, key, game, origin, seed);
CREATE INDEX sessions_live ON sessions (key) WHERE origin = 'live';
CREATE INDEX sessions_unregistered ON sessions (player) WHERE player_key IS NULL;
CREATE INDEX seats_unregistered ON seats (player) WHERE player_key IS NULL;

CREATE INDEX sessions_unplayed ON sessions (started_ms) WHERE steps = 0;

CREATE TABLE scrubs_due (
  key INTEGER PRIMARY KEY
) STRICT;

CREATE TABLE running_servers (
  holder   TEXT PRIMARY KEY,
  file     TEXT NOT NULL,
  until_ms INTEGER NOT NULL
) STRICT, WITHOUT ROWID;

CREATE TABLE checked_games (
  game TEXT PRIMARY KEY
) STRICT, WITHOUT ROWID;

CREATE TABLE part_keys (
  key    INTEGER PRIMARY KEY,
  secret TEXT NOT NULL DEFAULT (hex(randomblob(16)))
) STRICT;
INSERT INTO part_keys DEFAULT VALUES;

CREATE INDEX rounds_seed ON rounds (seed);

CREATE TABLE contests (
  challenge INTEGER PRIMARY KEY REFERENCES challenges,
  seats     INTEGER NOT NULL,
  settings  TEXT CHECK (settings IS NULL OR json_valid(settings))
) STRICT;

CREATE TABLE entries (
  key       INTEGER PRIMARY KEY,
  challenge INTEGER NOT NULL REFERENCES challenges,
  name      TEXT NOT NULL,
  identity  TEXT NOT NULL,
  source    TEXT,
  error     TEXT,
  UNIQUE (challenge, name)
) STRICT;

CREATE TABLE entry_games (
  entry    INTEGER NOT NULL REFERENCES entries,
  opponent INTEGER NOT NULL,
  round    INTEGER NOT NULL,
  session  INTEGER NOT NULL UNIQUE REFERENCES sessions,
  score    REAL NOT NULL,
  forfeit  INTEGER,
  PRIMARY KEY (entry, opponent, round)
) STRICT, WITHOUT ROWID;
CREATE INDEX entry_games_opponent ON entry_games (opponent, score, forfeit) WHERE opponent <> 0;

CREATE TRIGGER delete_entry_game AFTER DELETE ON sessions BEGIN
  DELETE FROM entry_games WHERE session = old.key;
END;
CREATE TRIGGER delete_entry AFTER DELETE ON entries BEGIN
  DELETE FROM entry_games WHERE entry = old.key;
  DELETE FROM entry_games WHERE opponent = old.key AND opponent <> 0;
END;
CREATE TRIGGER delete_challenge AFTER DELETE ON challenges BEGIN
  DELETE FROM entries WHERE challenge = old.key;
  DELETE FROM contests WHERE challenge = old.key;
  DELETE FROM attempts WHERE challenge = old.key;
  DELETE FROM rounds WHERE challenge = old.key;
END;

DROP INDEX IF EXISTS sessions_board;
CREATE INDEX sessions_board
  ON sessions (game, unranked, player_key, score DESC, started_ms, id, ending, rules, player)
  WHERE ending IS NOT NULL AND unranked IS NULL;
CREATE INDEX sessions_best ON sessions (game, unranked, score DESC, started_ms, id, ending)
  WHERE ending IS NOT NULL;

-- The sessions that changed last, from which boards/cache.ts brings a cache up to date. To keep
-- recording quick, it leaves out a new session of a bot, and further steps of an unfinished game.
CREATE TABLE session_changes (
  key     INTEGER PRIMARY KEY,
  session INTEGER,
  stamp   INTEGER NOT NULL DEFAULT (random() >> 12)
) STRICT;
INSERT INTO session_changes (session) VALUES (NULL);

CREATE TRIGGER trim_changes AFTER INSERT ON session_changes WHEN new.key % 100 = 0 BEGIN
  DELETE FROM session_changes WHERE key <= new.key - 20000;
END;

CREATE TRIGGER session_inserted AFTER INSERT ON sessions
WHEN new.origin <> 'bot' OR new.unranked IS NULL BEGIN
  INSERT INTO session_changes (session) VALUES (new.key);
END;
CREATE TRIGGER session_updated AFTER UPDATE OF key, id, game, rules, seed, started_ms, origin,
  player_key, parent, parent_step, unranked ON sessions BEGIN
  INSERT INTO session_changes (session) SELECT old.key UNION SELECT new.key;
END;
CREATE TRIGGER session_played AFTER UPDATE OF steps, ending, score, stopped ON sessions
WHEN coalesce(old.ending, new.ending, old.stopped, new.stopped) IS NOT NULL
  OR min(old.steps, new.steps) <= coalesce(new.parent_step, 0) BEGIN
  INSERT INTO session_changes (session) VALUES (new.key);
END;
CREATE TRIGGER session_deleted AFTER DELETE ON sessions BEGIN
  INSERT INTO session_changes (session) VALUES (old.key);
END;

CREATE TRIGGER seat_inserted AFTER INSERT ON seats BEGIN
  INSERT INTO session_changes (session) VALUES (new.session);
END;
CREATE TRIGGER seat_updated AFTER UPDATE OF session, seat, player_key, score ON seats BEGIN
  INSERT INTO session_changes (session) SELECT old.session UNION SELECT new.session;
END;
CREATE TRIGGER seat_deleted AFTER DELETE ON seats BEGIN
  INSERT INTO session_changes (session) VALUES (old.session);
END;

CREATE TRIGGER checkpoint_updated AFTER UPDATE ON checkpoints BEGIN
  INSERT INTO session_changes (session) SELECT old.session UNION SELECT new.session;
END;
CREATE TRIGGER checkpoint_deleted AFTER DELETE ON checkpoints BEGIN
  INSERT INTO session_changes (session) SELECT key FROM sessions WHERE key = old.session;
END;

CREATE TRIGGER import_inserted AFTER INSERT ON imported_sessions BEGIN
  INSERT INTO session_changes (session) VALUES (new.session);
END;
CREATE TRIGGER import_updated AFTER UPDATE ON imported_sessions BEGIN
  INSERT INTO session_changes (session) SELECT old.session UNION SELECT new.session;
END;
CREATE TRIGGER import_deleted AFTER DELETE ON imported_sessions BEGIN
  INSERT INTO session_changes (session) VALUES (old.session);
END;

CREATE TRIGGER player_inserted AFTER INSERT ON players BEGIN
  INSERT INTO session_changes (session) SELECT session FROM seats WHERE player_key = new.key;
END;
CREATE TRIGGER player_updated AFTER UPDATE OF key ON players BEGIN
  INSERT INTO session_changes (session) SELECT session FROM seats WHERE player_key IN (old.key, new.key);
END;
CREATE TRIGGER player_deleted AFTER DELETE ON players BEGIN
  INSERT INTO session_changes (session) SELECT session FROM seats WHERE player_key = old.key;
END;
`,
];
