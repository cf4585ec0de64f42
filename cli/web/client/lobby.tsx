// The lobby's lists, which the server updates over a socket.

import { type JSX, render } from "preact";
import { fullName } from "../../../replays/session/names.ts";
import { versus } from "../../../replays/session/seats.ts";
import type { LobbyListing } from "../match-protocol.ts";
import { keepOpen } from "./socket.ts";

interface Item {
  href: string;
  who: string;
  what: string;
}

export function showLobby(root: HTMLElement): void {
  keepOpen<LobbyListing>(() => ({}), {
    message: (listing) => render(<Lists {...listing} />, root),
    opened(): void {},
    dropped: (why) => render(<p class="empty" role="status">{why}</p>, root),
  });
}

function Lists({ open, running }: LobbyListing): JSX.Element {
  const waiting = open.map(({ game, title, preset, join, who, rating }) => ({
    href: `play/${game}?${new URLSearchParams({ with: "anyone", join, ...preset && { preset } })}`,
    who: fullName({ name: who.player, city: who.city }),
    what: [title, preset, rating === undefined ? "a guest" : `rated ${rating}`]
      .filter((part) => part).join(" · "),
  }));
  const playing = running.map(({ id, title, seats }) => (
    { href: `sessions/${id}`, who: versus(seats), what: title }
  ));
  return (
    <div class="panels">
      <List
        title="Waiting for a match"
        emptyText="No one is waiting."
        action="Join"
        items={waiting}
      />
      <List
        title="Being played now"
        emptyText="No match is being played."
        action="Watch"
        items={playing}
      />
    </div>
  );
}

function List(
  { title, emptyText, action, items }: {
    title: string;
    emptyText: string;
    action: string;
    items: Item[];
  },
): JSX.Element {
  return (
    <section class="panel">
      <h2>{title}</h2>
      {items.length === 0 ? <p class="hint">{emptyText}</p> : (
        <ul class="sessions">
          {items.map(({ href, who, what }) => (
            <li key={href}>
              <a href={href}>
                <bdi class="name">{who}</bdi>
                <span class="result">{what}</span>
                <span class="go">{action}</span>
              </a>
            </li>
          ))}
        </ul>
      )}
    </section>
  );
}
