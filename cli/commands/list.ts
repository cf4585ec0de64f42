import { shortId, type Summary } from "../../replays/log.ts";
import { selectSessions } from "../../replays/store/sessions.ts";
import { commandLine } from "../command-line.ts";
import type { Flags } from "../flags.ts";
import { gameId, openDatabase } from "../open.ts";
import { localTime, note, print, printJson } from "../output.ts";
import { table } from "../table.ts";

const USUAL_LIMIT = 20;

export function lineage({ parent, parentStep }: Summary): string | null {
  return parent && `${shortId(parent)}@${parentStep}`;
}

export async function run(flags: Flags, name?: string): Promise<void> {
  using db = await openDatabase(flags, "read");
  const game = name === undefined ? null : await gameId(db, name);
  const limit = flags.limit ?? (flags.json ? Infinity : USUAL_LIMIT);
  const found = selectSessions(
    db,
    "WHERE coalesce(game = ?, 1) ORDER BY key DESC LIMIT ?",
    game,
    limit === Infinity ? -1 : limit + 1,
  );
  const sessions = found.slice(0, limit);
  if (flags.json) return printJson(sessions);
  if (sessions.length === 0) {
    return note(`No sessions yet. Play one: ${commandLine("flappy")}`);
  }
  const branches = sessions.some(({ parent }) => parent);
  const lines = table(
    [
      "Id",
      "Game",
      "Started",
      "Player",
      "Origin",
      ">Steps",
      "Ending",
      ">Score",
      branches ? "From" : "",
    ],
    sessions.map((session) => [
      ...[shortId(session.id), session.game, localTime(session.startedMs), session.player],
      ...[session.origin, session.steps, session.ending ?? session.stopped ?? "unfinished"],
      ...[session.score, lineage(session) ?? ""],
    ]),
  );
  for (const line of lines) print(line);
  if (found.length > limit) note(`These are the latest ${limit}; --limit lists more.`);
}
