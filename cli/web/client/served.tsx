// A game that the server stores, and either runs or checks.

import type { Frame } from "../../../games/core/frame.ts";
import { type Game, underRules } from "../../../games/core/game.ts";
import { Person } from "../../../replays/play/person.ts";
import { Ticker } from "../../../replays/play/ticker.ts";
import { frameOf } from "../../../replays/screen/picture.ts";
import type { SessionEngine } from "../../../replays/session/engine.ts";
import { rowsOf } from "../../../replays/session/log.ts";
import { restore } from "../../../replays/session/restore.ts";
import { CLOSED, type End, MAX_BATCH, type State } from "../protocol.ts";
import type { PageDisplay } from "./display.tsx";
import { EndPanel, RankNote } from "./end.tsx";
import { playInPage } from "./local.tsx";
import { Link } from "./socket.ts";

/** How often a real-time game's inputs are sent, which is the most that a reload can lose. */
const SEND_MS = 200;

export async function playServed(
  display: PageDisplay,
  game: Game | undefined,
  scores: string,
): Promise<void> {
  const query = new URLSearchParams(location.search), preset = query.get("preset");
  const address = (more: Record<string, string>): string =>
    `?${new URLSearchParams({ ...preset && { preset }, ...more })}`;
  const link = new Link({ ...Object.fromEntries(query), ...display.narrow && { narrow: "1" } }, {
    opened: () => display.notify(),
    dropped(why, code): void {
      if (!code) return display.notify(why);
      const way = code === CLOSED.elsewhere
        ? <a href={location.search}>Play it here</a>
        : <a href={address({ new: "1" })}>Start a new game</a>;
      display.halt(<>{why} {way}</>);
    },
  });
  const first = await link.first;
  history.replaceState(null, "", address({ session: first.id }));

  const ways = first.challenge
    ? <a class="button primary" href={`../challenges/${first.challenge}`}>Back to the challenge</a>
    : (
      <>
        <a class="button primary" href={address({ new: "1" })}>Play again</a>
        <a class="button" href={`../sessions/${first.id}`}>Watch</a>
        <a class="button" href={scores}>Leaderboard</a>
      </>
    );
  const showEnd = (frame: Frame, end: End, saved: boolean): void =>
    display.showOver(
      frame,
      <EndPanel key={saved} end={end} note={saved ? <RankNote id={first.id} /> : "Saving…"}>
        {saved && ways}
      </EndPanel>,
    );

  if (first.log) {
    const session = restore(underRules(game!, first.log.rules), first.log);
    const stored = stream(link, session, first);
    const end = session.outcome ? first.end : await playInPage(display, session);
    if (!end) return;
    showEnd(frameOf(session, display.narrow), end, false);
    showEnd(frameOf(session, display.narrow), await stored, true);
  } else {
    const { picture, end } = await answerAsks(display, link, first);
    if (!end) return;
    showEnd(picture!.frame, end, true);
  }
  link.close();
}

/** Sends the steps of a game that runs in the page, which never waits for it. Gives the end. */
async function stream(link: Link, session: SessionEngine, state: State): Promise<End> {
  while (!state.end) {
    const from = state.steps;
    if (session.steps - from < MAX_BATCH) {
      await new Promise((resolve) => setTimeout(resolve, SEND_MS));
    }
    const to = Math.min(session.steps, from + MAX_BATCH);
    if (to > from) {
      state = await link.send({ from, to, inputs: rowsOf(session.log.inputs, from + 1, to) });
    }
  }
  return state.end;
}

/** The person's side of a game that the server runs. Gives the last state. */
async function answerAsks(display: PageDisplay, link: Link, state: State): Promise<State> {
  const ticker = new Ticker(display, () => state.picture!.frame, false),
    person = new Person(ticker);
  display.targets = () => state.picture!.targets;
  const first = state.picture!.ask;
  if (first?.kind === "tick" && !await ticker.waitForKey(first)) return state;
  for (let ask = first; ask; ask = state.picture!.ask) {
    if (ask.kind !== "tick") ticker.restart();
    const reply = await person.reply(ask);
    if (!reply) break;
    const from = state.steps, to = from + 1;
    state = await link.send({
      from,
      to,
      inputs: [[to, reply.typed, reply.ms ?? null]],
      narrow: display.narrow,
    });
    if (state.refused) person.refused({ refused: state.refused });
  }
  return state;
}
