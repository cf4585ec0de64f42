import type { JSX } from "preact";
import { InputError } from "../../../games/errors.ts";
import { type Game, titleOf, underRules } from "../../../games/game.ts";
import { isDecided, type Log, shortId } from "../../../replays/log.ts";
import { inert } from "../../../replays/screen/inert.ts";
import { versus } from "../../../replays/seats.ts";
import { requireVerified } from "../../../replays/verify.ts";
import { isSealed, packReel, whyWithheld } from "../reel.ts";
import type { Shelved } from "../shelf.ts";
import { type Content, link, type Place, Stage } from "./layout.tsx";
import { Players, resultWords, When } from "./lists.tsx";
import { Trouble } from "./trouble.tsx";

export function sessionTitle(game: Game, log: Log): string {
  return inert(`${titleOf(game)}, played by ${versus(log.seats ?? [log])}`);
}

/** A session's heading, over the place for its player. */
export function Replay({ game, log }: { game: Game; log: Log }): JSX.Element {
  return (
    <>
      <div class="bar">
        <h1>
          {titleOf(game)}, played by <Players session={log} />
        </h1>
        <p class="facts">
          <span>{isDecided(log) ? resultWords(game, log) : "Unfinished"}</span>
          <When ms={log.startedMs} />
          <span>session {shortId(log.id)}</span>
        </p>
      </div>
      <Stage />
    </>
  );
}

export function sessionPage(place: Place, shelved: Shelved, log: Log): Content {
  const { game } = shelved, served = place.visitor !== undefined;
  const withheld = whyWithheld(place.db, game, log);
  if (withheld) throw new Trouble(403, withheld);
  try {
    requireVerified(underRules(game, log.rules), log);
    const data = {
      kind: "replay",
      reel: packReel(shelved, log, isSealed(place.db, game, log)),
      play: served ? link(place, `play/${game.id}`) : undefined,
      live: served && !isDecided(log),
    } as const;
    return {
      title: sessionTitle(game, log),
      script: { game: shelved, data },
      body: <Replay {...{ game, log }} />,
    };
  } catch (error) {
    // The cause may name a draw, so it is left to `verify`.
    if (!(error instanceof InputError)) throw error;
    throw new Trouble(
      409,
      "This game cannot be played back. `reprise verify` tells its organiser why.",
    );
  }
}
