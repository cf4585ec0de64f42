// The lobby's lists, which follow the server.

import { type JSX, render } from "preact";
import { fullName } from "../../../replays/session/names.ts";
import { versus } from "../../../replays/session/seats.ts";
import type { Listing } from "../protocol.ts";
import { keepOpen } from "./socket.ts";

interface Item {
  href: string;
  who: string;
  what: string;
}

export function showLobby(root: HTMLElement): void {
  keepOpen<Listing>(() => ({}), {
    message: (listing) => render(<Lists {...listing} />, root),
    opened(): void {},
    dropped: (why) => render(<p class="empty" role="status">{why}</p>, root),
  });
}

function Lists({ open, running }: Listing): JSX.Element {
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
      <List title="Waiting for a match" none="No one is waiting." go="Join" items={waiting} />
      <List title="Being played now" none="No match is being played." go="Watch" items={playing} />
    </div>
  );
}

function List(
  { title, none, go, items }: { title: string; none: string; go: string; items: Item[] },
): JSX.Element {
  return (
    <section class="panel">
      <h2>{title}</h2>
      {items.length === 0 ? <p class="hint">{none}</p> : (
        <ul class="sessions">
          {items.map(({ href, who, what }) => (
            <li key={href}>
              <a href={href}>
                <bdi class="name">{who}</bdi>
                <span class="result">{what}</span>
                <span class="go">{go}</span>
              </a>
            </li>
          ))}
        </ul>
      )}
    </section>
  );
}
