/**
 * The part of format 3 that boards, ranks and ratings need. The table `changes` lists the sessions
 * that changed last, from which boards/cache.ts brings a cache up to date. To keep recording quick,
 * it leaves out a new session of a bot, and further steps of an unfinished game.
 */
export const FORMAT_3_BOARDS = `
DROP INDEX IF EXISTS sessions_board;
CREATE INDEX sessions_board
  ON sessions (game, unranked, player_key, score DESC, started_ms, id, ending, rules, player)
  WHERE ending IS NOT NULL AND unranked IS NULL;
CREATE INDEX sessions_best ON sessions (game, unranked, score DESC, started_ms, id, ending)
  WHERE ending IS NOT NULL;

CREATE TABLE changes (
  key     INTEGER PRIMARY KEY,
  session INTEGER,
  stamp   INTEGER NOT NULL DEFAULT (random() >> 12)
) STRICT;
INSERT INTO changes (session) VALUES (NULL);

CREATE TRIGGER trim_changes AFTER INSERT ON changes WHEN new.key % 100 = 0 BEGIN
  DELETE FROM changes WHERE key <= new.key - 20000;
END;

CREATE TRIGGER session_inserted AFTER INSERT ON sessions
WHEN new.origin <> 'bot' OR new.unranked IS NULL BEGIN
  INSERT INTO changes (session) VALUES (new.key);
END;
CREATE TRIGGER session_updated AFTER UPDATE OF key, id, game, rules, seed, started_ms, origin,
  player_key, parent, parent_step, unranked ON sessions BEGIN
  INSERT INTO changes (session) SELECT old.key UNION SELECT new.key;
END;
CREATE TRIGGER session_played AFTER UPDATE OF steps, ending, score, stopped ON sessions
WHEN coalesce(old.ending, new.ending, old.stopped, new.stopped) IS NOT NULL
  OR min(old.steps, new.steps) <= coalesce(new.parent_step, 0) BEGIN
  INSERT INTO changes (session) VALUES (new.key);
END;
CREATE TRIGGER session_deleted AFTER DELETE ON sessions BEGIN
  INSERT INTO changes (session) VALUES (old.key);
END;

CREATE TRIGGER seat_inserted AFTER INSERT ON seats BEGIN
  INSERT INTO changes (session) VALUES (new.session);
END;
CREATE TRIGGER seat_updated AFTER UPDATE OF session, seat, player_key, score ON seats BEGIN
  INSERT INTO changes (session) SELECT old.session UNION SELECT new.session;
END;
CREATE TRIGGER seat_deleted AFTER DELETE ON seats BEGIN
  INSERT INTO changes (session) VALUES (old.session);
END;

CREATE TRIGGER checkpoint_updated AFTER UPDATE ON checkpoints BEGIN
  INSERT INTO changes (session) SELECT old.session UNION SELECT new.session;
END;
CREATE TRIGGER checkpoint_deleted AFTER DELETE ON checkpoints BEGIN
  INSERT INTO changes (session) SELECT key FROM sessions WHERE key = old.session;
END;

CREATE TRIGGER import_inserted AFTER INSERT ON imported_sessions BEGIN
  INSERT INTO changes (session) VALUES (new.session);
END;
CREATE TRIGGER import_updated AFTER UPDATE ON imported_sessions BEGIN
  INSERT INTO changes (session) SELECT old.session UNION SELECT new.session;
END;
CREATE TRIGGER import_deleted AFTER DELETE ON imported_sessions BEGIN
  INSERT INTO changes (session) VALUES (old.session);
END;

CREATE TRIGGER player_inserted AFTER INSERT ON players BEGIN
  INSERT INTO changes (session) SELECT session FROM seats WHERE player_key = new.key;
END;
CREATE TRIGGER player_updated AFTER UPDATE OF key ON players BEGIN
  INSERT INTO changes (session) SELECT session FROM seats WHERE player_key IN (old.key, new.key);
END;
CREATE TRIGGER player_deleted AFTER DELETE ON players BEGIN
  INSERT INTO changes (session) SELECT session FROM seats WHERE player_key = old.key;
END;
`;
