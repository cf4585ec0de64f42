import type { JSX } from "preact";
import { InputError } from "../../../games/core/errors.ts";
import { type Game, gameWithRules, titleOf } from "../../../games/core/game.ts";
import { escapeControls } from "../../../replays/screen/escape.ts";
import {
  canContinue,
  isDecided,
  type Log,
  shortId,
  type Summary,
} from "../../../replays/session/log.ts";
import { verdictAndReason, versus } from "../../../replays/session/seats.ts";
import { requireVerified } from "../../../replays/session/verify.ts";
import { HttpError } from "../errors.ts";
import type { GameEntry } from "../registry.ts";
import { packReplayData } from "../replay-data.ts";
import { visibilityOf } from "../secrets.ts";
import { Stage } from "./document.tsx";
import { type Content, link, type PageContext } from "./layout.tsx";
import { Players, resultText, Timestamp } from "./lists.tsx";

export function sessionTitle(game: Game, log: Log): string {
  return escapeControls(`${titleOf(game)}, played by ${versus(log.seats ?? [log])}`);
}

/** Says how a session ended, or that it has not. */
export function statusText(game: Game, session: Summary): string {
  if (canContinue(session)) return "Unfinished";
  const verdict = verdictAndReason(game, session);
  if (verdict) return escapeControls(verdict);
  return isDecided(session) ? resultText(game, session) : "Stopped before its end";
}

/** A session's heading, above the element that the replay viewer draws in. */
export function Replay({ game, log }: { game: Game; log: Log }): JSX.Element {
  return (
    <>
      <div class="bar">
        <h1>
          {titleOf(game)}, played by <Players session={log} />
        </h1>
        <p class="facts">
          <span id="result" aria-live="polite">{statusText(game, log)}</span>
          <Timestamp ms={log.startedMs} />
          <span>session {shortId(log.id)}</span>
        </p>
      </div>
      <Stage />
    </>
  );
}

export function sessionPage(context: PageContext, entry: GameEntry, log: Log): Content {
  const { game } = entry;
  const served = context.visitor !== undefined;
  const visibility = visibilityOf(context.db, game, log);
  if (visibility.kind === "hidden") throw new HttpError(403, visibility.reason);
  try {
    requireVerified(gameWithRules(game, log.rules), log);
    const data = {
      kind: "replay",
      replay: packReplayData(entry, log, visibility.kind === "sealed"),
      play: served ? link(context, `play/${game.id}`) : undefined,
      live: served && canContinue(log),
    } as const;
    return {
      title: sessionTitle(game, log),
      script: { game: entry, data },
      body: <Replay game={game} log={log} />,
    };
  } catch (error) {
    // The error's message may reveal a draw, so the visitor is not shown it.
    if (!(error instanceof InputError)) throw error;
    throw new HttpError(
      409,
      "This game cannot be played back. `reprise verify` tells its organiser why.",
    );
  }
}
