// Small pieces that several pages show.

import type { JSX } from "preact";
import { endingWords, type Game, titleOf } from "../../../games/game.ts";
import type { Summary } from "../../../replays/log.ts";
import { inert } from "../../../replays/screen/inert.ts";
import type { Entry } from "../../../replays/store/served.ts";
import { counted, localTime } from "../../output.ts";
import { link, type Place } from "./layout.tsx";

/** A name is set apart, so that one written from right to left cannot disorder its line. */
export function Name({ name, city }: { name: string; city?: string | null }): JSX.Element {
  return (
    <>
      <bdi class="name">{inert(name)}</bdi>
      {city && (
        <span class="city">
          {" of "}
          <bdi>{inert(city)}</bdi>
        </span>
      )}
    </>
  );
}

export function When({ ms }: { ms: number }): JSX.Element {
  return <time dateTime={new Date(ms).toISOString()}>{localTime(ms)}</time>;
}

export function resultWords(
  game: Game,
  { ending, score, steps }: Pick<Summary, "ending" | "score" | "steps">,
): string {
  return ending === null
    ? `${counted(steps, "step")} so far`
    : `${endingWords(game, ending)}, score ${score}`;
}

interface Props {
  place: Place;
  title: string;
  entries: Entry[];
  /** Whether the links go on with the games, and do not replay them. */
  own?: boolean;
}

/** A list of sessions, or nothing if there are none of the games on offer. */
export function Sessions({ place, title, entries, own }: Props): JSX.Element | null {
  const items = entries.flatMap((entry) => {
    const game = place.games.find(({ game }) => game.id === entry.game)?.game;
    if (!game) return [];
    const href = own
      ? `${link(place, `play/${game.id}`)}?session=${entry.id}`
      : link(place, `sessions/${entry.id}`);
    return (
      <li key={entry.id}>
        <a href={href}>
          <span class="what">
            <strong>{titleOf(game)}</strong>{" "}
            {own ? <When ms={entry.startedMs} /> : <Name name={entry.player} city={entry.city} />}
          </span>
          <span class="result">{resultWords(game, entry)}</span>
          <span class="go">{own ? "Continue" : "Watch"}</span>
        </a>
      </li>
    );
  });
  return items.length
    ? (
      <section class="panel">
        <h2>{title}</h2>
        <ul class="sessions">{items}</ul>
      </section>
    )
    : null;
}
