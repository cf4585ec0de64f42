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
  action: string;
}

export function showLobby(root: HTMLElement): void {
  keepOpen<LobbyListing>(() => ({}), {
    message: (listing) => render(<Lists {...listing} />, root),
    opened(): void {},
    dropped: (why) => render(<p class="empty" role="status">{why}</p>, root),
  });
}

function Lists({ own, open, running }: LobbyListing): JSX.Element {
  const waiting = open.map(({ game, title, preset, join, who, rating, provisional, isOwn }) => ({
    href: `play/${game}?${new URLSearchParams({ with: "anyone", join, ...preset && { preset } })}`,
    who: fullName({ name: who.player, city: who.city }),
    what: [
      title,
      preset,
      rating === undefined ? "a guest" : `rated ${rating}${provisional ? " (provisional)" : ""}`,
    ]
      .filter((part) => part).join(" · "),
    action: isOwn ? "Wait here" : "Join",
  }));
  const playing = running.map(({ id, title, seats }) => (
    { href: `sessions/${id}`, who: versus(seats), what: title, action: "Watch" }
  ));
  const yours = own.map(({ id, game, title, seats }) => (
    { href: `play/${game}?session=${id}`, who: versus(seats), what: title, action: "Return" }
  ));
  return (
    <>
      {yours.length > 0 && (
        <div class="own-matches">
          <List title={yours.length > 1 ? "Your matches" : "Your match"} items={yours} />
        </div>
      )}
      <div class="panels">
        <List title="Waiting for a match" emptyText="No one is waiting." items={waiting} />
        <List
          title="Being played now"
          emptyText={`No ${yours.length ? "other " : ""}match is being played.`}
          items={playing}
        />
      </div>
    </>
  );
}

function List(
  { title, emptyText, items }: { title: string; emptyText?: string; items: Item[] },
): JSX.Element {
  return (
    <section class="panel">
      <h2>{title}</h2>
      {items.length === 0 ? <p class="hint">{emptyText}</p> : (
        <ul class="sessions">
          {items.map(({ href, who, what, action }) => (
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
