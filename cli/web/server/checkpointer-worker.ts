// The worker thread of checkpointer.ts.

import { answerCalls } from "../../../bench/thread.ts";
import { statOf } from "../../../replays/store/db/connect.ts";
import { Database } from "../../../replays/store/db/database.ts";
import { tryToTruncateWal } from "../../../replays/store/db/wal.ts";

answerCalls<string, void>((path) => {
  // Opening a missing file would create it.
  if (!statOf(path)) return;
  using db = new Database(path, "write");
  tryToTruncateWal(db);
});
