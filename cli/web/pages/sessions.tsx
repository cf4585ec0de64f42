// The page that lists every session, with its filters. A static site does not have it.

import type { JSX } from "preact";
import { InputError, quote } from "../../../games/core/errors.ts";
import { titleOf } from "../../../games/core/game.ts";
import { readDay } from "../../../replays/reports/day.ts";
import { localTime, zoneAt } from "../../../replays/reports/times.ts";
import { type Header, ORIGINS } from "../../../replays/session/header.ts";
import {
  type Challenge,
  findChallenge,
  findPastDaily,
  listChallenges,
} from "../../../replays/store/club/challenges.ts";
import { type Filter, isFiltered } from "../../../replays/store/sessions/filter.ts";
import { challengeTitle } from "../challenge-title.ts";
import { orBadRequest } from "../errors.ts";
import { shownContests } from "./challenges.tsx";
import { type Content, link, type PageContext, Refusal } from "./layout.tsx";
import { pageNumber, Pager } from "./pager.tsx";
import { SessionList, sessionsOnPage } from "./session-list.tsx";

const ORIGIN_NAMES: Record<Header["origin"], string> = {
  live: "A person",
  script: "A script",
  bot: "A bot",
  library: "A program",
};

type PageFilter = Omit<Filter, "player" | "challenges"> & {
  player?: string;
  challenges?: Challenge[];
};

export function sessionsPage(context: PageContext): Content {
  const filter = orBadRequest("That filter cannot be used", () => readFilter(context));
  const [challenge] = filter.challenges ?? [];
  const { entries, hasNext } = challenge?.bots && challenge.open
    ? { entries: [], hasNext: false }
    : sessionsOnPage(context, filter);
  const isFirst = pageNumber(context) === 1;
  return {
    title: "Find a game",
    body: (
      <>
        <div class="bar">
          <h1>Find a game</h1>
          {(isFiltered(filter) || !isFirst) && (
            <a href={link(context, "sessions")}>Show every game</a>
          )}
        </div>
        <Refusal context={context} />
        <FilterForm context={context} filter={filter} />
        {challenge?.open && (
          <p class="hint">
            {challenge.bots
              ? "This contest's games are secret until it closes."
              : "Other players' rounds are secret until this challenge closes."}
          </p>
        )}
        {!challenge && filter.origin !== "bot" && shownContests(context).length > 0 && (
          <p class="hint">To list the games of a contest of bots, choose it under Challenge.</p>
        )}
        <SessionList context={context} title="Latest first" entries={entries} />
        {entries.length === 0 && (
          <div class="empty">
            <p class="big">
              {!isFirst
                ? "No games are on this page: the list ends before it."
                : isFiltered(filter)
                ? "No games match these filters."
                : "No games have been played yet."}
            </p>
          </div>
        )}
        <Pager context={context} hasNext={hasNext} />
      </>
    ),
  };
}

/** Reads the filters in the page's query. A blank one matches everything. */
function readFilter({ db, games, query }: PageContext): PageFilter {
  const offered = games.map(({ game }) => game);
  const [player, game, day, challenge, origin] = ["player", "game", "day", "challenge", "origin"]
    .map((name) => query[name]?.trim() || undefined);
  const filter: PageFilter = { player, ...day && readDay(day) };
  if (game) filter.game = oneOf("game", game, offered.map(({ id }) => id));
  if (origin) filter.origin = oneOf("origin", origin, ORIGINS);
  if (challenge) {
    const found = findChallenge(db, challenge, offered) ?? findPastDaily(db, challenge, offered);
    if (!found) throw new InputError(`there is no challenge called ${quote(challenge)}`);
    filter.challenges = [found];
  }
  return filter;
}

function oneOf<Word extends string>(name: string, typed: string, words: readonly Word[]): Word {
  const word = words.find((word) => word === typed.toLowerCase());
  if (word) return word;
  throw new InputError(`there is no ${name} ${quote(typed)}; choose from ${words.join(", ")}`);
}

function FilterForm(
  { context, filter }: { context: PageContext; filter: PageFilter },
): JSX.Element {
  const { db, games } = context;
  const { player, game, sinceMs, challenges = [], origin } = filter;
  // A daily challenge that nobody has begun is not stored, but may be the one that was asked for.
  const choices = [...listChallenges(db), ...challenges]
    .filter((challenge) => games.some(({ game }) => game.id === challenge.game))
    .map((challenge): [string, string] => [
      challenge.slug,
      challengeTitle(challenge) + (challenge.daily ? `, ${challenge.game}` : ""),
    ]);
  return (
    <form class="session-filters" role="search" action={link(context, "sessions")}>
      <label class="field">
        Player
        <input name="player" value={player} placeholder="Name, city" spellcheck={false} />
      </label>
      <Select
        label="Game"
        name="game"
        chosen={game}
        choices={games.map(({ game }) => [game.id, titleOf(game)])}
      />
      <label class="field">
        Day ({zoneAt(sinceMs ?? Date.now())})
        <input
          type="date"
          name="day"
          value={sinceMs === undefined ? undefined : localTime(sinceMs).slice(0, 10)}
        />
      </label>
      <Select
        label="Challenge"
        name="challenge"
        chosen={challenges[0]?.slug}
        choices={[...new Map(choices)]}
      />
      <Select
        label="Played by"
        name="origin"
        chosen={origin}
        choices={Object.entries(ORIGIN_NAMES)}
      />
      <button type="submit" class="button primary">Find</button>
    </form>
  );
}

function Select(
  { label, name, chosen, choices }: {
    label: string;
    name: string;
    chosen: string | undefined;
    choices: [value: string, text: string][];
  },
): JSX.Element {
  return (
    <label class="field">
      {label}
      <select name={name}>
        <option value="">Any</option>
        {choices.map(([value, text]) => (
          <option key={value} value={value} selected={value === chosen}>{text}</option>
        ))}
      </select>
    </label>
  );
}
