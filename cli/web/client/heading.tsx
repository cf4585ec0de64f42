// The heading of a play page. The server renders a first version from the request. It is replaced
// here once the socket says which game is open, and who is playing it.

import { type JSX, render } from "preact";
import { useState } from "preact/hooks";
import type { Game } from "../../../games/core/game.ts";
import type { Summary } from "../../../replays/session/log.ts";
import { type GameContext, playTitle } from "../game-context.ts";

let shown: GameContext | undefined;

/** Called with each state from the server. */
export function showContext(context: GameContext): void {
  if (JSON.stringify(shown) === JSON.stringify(context)) return;
  const { title, player, challenge, deadline, notice } = context;
  const who = document.querySelector("#heading .who")!;
  if (!shown) {
    // Preact would try to reuse the elements that the server rendered.
    who.replaceChildren();
    returnAfterLogin();
  }
  // The page compares deadlines, so that it also notices one that moved while it was offline.
  const news = shown?.deadline && deadline && deadline !== shown.deadline
    ? `The deadline has moved. ${deadline}`
    : notice !== shown?.notice && notice;
  shown = context;
  document.querySelector("#heading h1")!.textContent = title;
  render(<PlayingAs {...player} />, who);
  if (news) render(<Notice key={news} text={news} />, document.getElementById("news")!);
  if (challenge) {
    document.title = `${title} · ${document.querySelector(".logo")!.textContent}`;
    document.querySelector("#heading .tabs")?.remove();
  }
}

/** Heads a branch that is played in this page, in place of its parent's player and result. */
export function showBranchHeading(game: Game, branch: Summary): void {
  document.title = document.querySelector("h1")!.textContent = playTitle(game, branch);
  document.querySelector(".facts")?.remove();
}

/** Makes the top bar's "Log in" lead back to this game, whose clock may be running. */
function returnAfterLogin(): void {
  const link = document.querySelector<HTMLAnchorElement>('.top a[href$="login"]');
  link?.addEventListener("click", () => {
    const then = `play/${location.pathname.split("/").at(-1)}${location.search}`;
    link.search = new URLSearchParams({ then }).toString();
  });
}

/** Says whose game it is. The name and city must already be escaped. */
export function PlayingAs({ name, city }: GameContext["player"]): JSX.Element {
  return (
    <>
      as{" "}
      <a href={city === null ? "../#guest" : "../me"}>
        <bdi class="name">{name}</bdi>
        {city !== null && (
          <span class="city">
            {" of "}
            <bdi>{city}</bdi>
          </span>
        )}
      </a>
      {city === null && name !== "guest" && (
        <>
          {" "}
          <span class="tag">guest</span>
        </>
      )}
    </>
  );
}

/** It lies over the top of the page, so that it moves no control. */
function Notice({ text }: { text: string }): JSX.Element | null {
  const [isRead, setRead] = useState(false);
  return isRead ? null : (
    <div class="news">
      <p>{text}</p>
      <button type="button" class="button" onClick={() => setRead(true)}>OK</button>
    </div>
  );
}
