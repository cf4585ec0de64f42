// The page of a game that the server stores, and either runs or checks.

import type { ComponentChildren } from "preact";
import type { Frame } from "../../../games/core/frame.ts";
import { type Game, gameWithRules } from "../../../games/core/game.ts";
import { type End, endOf, frameOf } from "../../../replays/screen/picture.ts";
import { restore } from "../../../replays/session/restore.ts";
import { CLOSED, type GameMessage } from "../protocol.ts";
import { answerQuestions, GameConnection, streamSteps } from "./connection.ts";
import type { PageDisplay } from "./display.tsx";
import { EndPanel, RankNote } from "./end.tsx";
import { playInPage } from "./local.tsx";

/**
 * Connects to the game that the page's URL asks for, and shows connection problems as notices.
 * `exitLink` is shown after the reason if the server refuses the connection.
 */
export function connectPage(
  display: PageDisplay,
  exitLink: ComponentChildren,
  message: (message: GameMessage) => void = () => {},
): GameConnection {
  const connection = new GameConnection(Object.fromEntries(new URLSearchParams(location.search)), {
    message,
    isNarrow: () => display.narrow,
    outdated: () => location.reload(),
    opened: () => display.notify(),
    dropped(why, code): void {
      if (!code) return display.notify(why);
      const link = code === CLOSED.elsewhere
        ? <a href={location.search}>Play it here</a>
        : exitLink;
      display.showHeading(null);
      display.halt(<>{why} {link}</>);
    },
  });
  display.targets = () => connection.state!.picture!.targets;
  return connection;
}

/** Plays a single-player game on the server. `scores` is the URL of its leaderboard. */
export async function playServed(
  display: PageDisplay,
  game: Game | undefined,
  scores: string,
): Promise<void> {
  const preset = new URLSearchParams(location.search).get("preset");
  const address = (more: Record<string, string>): string =>
    `?${new URLSearchParams({ ...preset && { preset }, ...more })}`;
  const connection = connectPage(display, <a href={address({ new: "1" })}>Start a new game</a>);
  const first = await connection.nextChange();
  history.replaceState(null, "", address({ session: first.id }));

  const links = first.challenge
    ? <a class="button primary" href={`../challenges/${first.challenge}`}>Back to the challenge</a>
    : (
      <>
        <a class="button primary" href={address({ new: "1" })}>Play again</a>
        <a class="button" href={`../sessions/${first.id}`}>Watch</a>
        <a class="button" href={scores}>Leaderboard</a>
      </>
    );
  const showEnd = (frame: Frame, end: End, saved: boolean): void =>
    display.showFrame(
      frame,
      <EndPanel key={saved} end={end} note={saved ? <RankNote id={first.id} /> : "Saving…"}>
        {saved && links}
      </EndPanel>,
    );

  if (first.log) {
    const session = restore(gameWithRules(game!, first.log.rules), first.log);
    const stored = streamSteps(connection, session);
    if (!session.outcome) await playInPage(display, session);
    if (!session.outcome) return;
    showEnd(frameOf(session, display.narrow), endOf(session)!, false);
    await stored;
    showEnd(frameOf(session, display.narrow), connection.state!.end!, true);
  } else {
    await answerQuestions(display, connection);
    const { picture, end } = connection.state!;
    if (!end) return;
    showEnd(picture!.frame, end, true);
  }
  connection.close();
}
