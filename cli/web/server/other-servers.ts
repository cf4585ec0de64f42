import { StorageError } from "../../../replays/session/errors.ts";
import type { Database } from "../../../replays/store/db/database.ts";
import { parseHolder } from "../../../replays/store/sessions/holders.ts";
import {
  ANNOUNCE_MS,
  announceServer,
  withdrawServer,
} from "../../../replays/store/sessions/servers.ts";

/** Makes this server known in the database, and warns once of each other server that uses it. */
export function watchOtherServers(
  db: Database,
  holder: string,
  warn: (message: string) => void,
): Disposable {
  const known = new Set<string>();
  const announce = (): void =>
    ignoreStorageErrors(() => {
      for (const other of announceServer(db, holder)) {
        if (known.has(other)) continue;
        known.add(other);
        const { pid, host } = parseHolder(other);
        warn(
          `another server (process ${pid}${host && ` on ${host}`}) is using ${db.path}. ` +
            "Players on one cannot meet those on the other, or open their games. Stop one of them.",
        );
      }
    });
  announce();
  const timer = setInterval(announce, ANNOUNCE_MS);
  return {
    [Symbol.dispose](): void {
      clearInterval(timer);
      ignoreStorageErrors(() => withdrawServer(db, holder));
    },
  };
}

/** At worst a warning comes late, so trouble with the file is left for the games to report. */
function ignoreStorageErrors(work: () => void): void {
  try {
    work();
  } catch (error) {
    if (!(error instanceof StorageError || error instanceof Deno.errors.NotFound)) throw error;
  }
}
