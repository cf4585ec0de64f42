/** The part of format 3 that lists of sessions need. */
export const FORMAT_3_LISTS = `
CREATE INDEX sessions_started ON sessions (started_ms, key, game, origin, seed);
CREATE INDEX sessions_unregistered ON sessions (player) WHERE player_key IS NULL;
CREATE INDEX seats_unregistered ON seats (player) WHERE player_key IS NULL;
`;
