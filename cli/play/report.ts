import { type Frame, ink } from "../../games/frame.ts";
import { shortId } from "../../replays/log.ts";
import { inert } from "../../replays/screen/inert.ts";
import type { Session } from "../../replays/session.ts";
import type { Database } from "../../replays/store/database.ts";
import { UNRANKED, whyUnranked } from "../../replays/store/ranking.ts";
import { highScores } from "../../replays/store/scores.ts";
import { sessionCommand } from "../command-line.ts";
import type { Flags } from "../flags.ts";
import { counted, print, printJson } from "../output.ts";
import { cropped } from "../table.ts";
import { spaced } from "../terminal/prompt.ts";

/** What 24 rows leave for a frame, over three lines of report and the shell's prompt. */
const SPACED_ROWS = 20;

/** What `--json` prints for a play, a replay or a resume. An unrecorded session has no id. */
export function resultJson({ log }: Session, recorded: boolean): Record<string, unknown> {
  const { game, seed, steps, ending, score } = log;
  return { id: recorded ? log.id : null, game, seed, steps, ending, score };
}

/** The last frame and the score. */
export function reportResult(
  session: Session,
  flags: Flags,
  { frame, remark, recorded = true }: { frame?: Frame; remark?: string; recorded?: boolean } = {},
): void {
  if (flags.json) return printJson(resultJson(session, recorded));
  const { steps, ending } = session.log;
  const length = counted(steps, "step");
  const result = ending === null
    ? `Unfinished after ${length}. Score so far: ${session.score}`
    : `${ink("bold", `Game over! Score: ${session.score}`)} (${inert(ending)}, ${length})`;
  print(
    ...spaced(cropped(frame ?? session.frame()), SPACED_ROWS),
    remark ? `${result}. ${remark}` : result,
  );
}

/** The best score so far, and how to see the session again. */
export function reportStored(
  db: Database,
  { game, log }: Session,
  flags: Flags,
  resumable: boolean,
): void {
  const id = shortId(log.id);
  const unranked = whyUnranked(game, log);
  const [best] = log.ending === null
    ? []
    : highScores(db, log.game, { all: unranked !== null, limit: 1 });
  if (best) {
    const holder = best.session === log.id ? "this game" : `by ${inert(best.name)}`;
    const kind = game.league ? " in one battle" : "";
    const caveat = unranked ? ` Unranked: ${UNRANKED[unranked]}.` : "";
    print(`Best so far${kind}: ${best.score} (${holder}).${caveat}`);
  }
  if (log.ending === null && resumable) {
    print(`Continue it: ${sessionCommand(flags, "resume", id)}`);
  }
  print(`Replay it: ${sessionCommand(flags, "replay", id)}`);
}
