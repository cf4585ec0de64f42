/** The part of format 3 that deleting and serving need. */
export const FORMAT_3_UPKEEP = `
CREATE INDEX sessions_unplayed ON sessions (started_ms) WHERE steps = 0;

CREATE TABLE scrubs_due (
  key INTEGER PRIMARY KEY
) STRICT;

CREATE TABLE servers (
  holder   TEXT PRIMARY KEY,
  file     TEXT NOT NULL,
  until_ms INTEGER NOT NULL
) STRICT, WITHOUT ROWID;

CREATE TABLE checked_games (
  game TEXT PRIMARY KEY
) STRICT, WITHOUT ROWID;
`;
