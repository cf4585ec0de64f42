// Joins a page's display to its game on the server, and shows the state of the connection.

import type { ComponentChildren } from "preact";
import { CLOSED, type GameMessage } from "../protocol.ts";
import { GameConnection } from "./connection.ts";
import type { PageDisplay } from "./display.tsx";
import { showContext } from "./heading.tsx";
import { keepWideFrames } from "./wide-frames.ts";
import { mayShowNarrow } from "./window-shape.ts";

/**
 * Connects to the game that the page's URL asks for, and shows connection problems as notices.
 * `exitLink` is shown after the reason if the server refuses the connection.
 */
export function connectPage(
  display: PageDisplay,
  exitLink: ComponentChildren,
  message: (message: GameMessage) => void = () => {},
): GameConnection {
  /** The step of a missed shot, while the notice about it is shown. */
  let missedAt = Infinity;
  const keepWide = keepWideFrames(display);
  const connection = new GameConnection(Object.fromEntries(new URLSearchParams(location.search)), {
    message(received): void {
      if ("picture" in received) keepWide(received.picture!);
      if ("context" in received) showContext(received.context);
      if ("missedShot" in received) {
        display.notify("The page was left after the signal, so that shot counts as missed.");
        missedAt = received.steps;
      } else if ("steps" in received && received.steps > missedAt) {
        display.notify();
        missedAt = Infinity;
      }
      message(received);
    },
    isNarrow: mayShowNarrow,
    outdated: () => location.reload(),
    heard: (isHeard) => display.isOnline = isHeard,
    opened: () => display.notify(),
    dropped(why, code, links = []): void {
      if (!code) return display.notify(why);
      const link = code === CLOSED.elsewhere
        ? <a href={location.search}>Play it here</a>
        : links.length
        ? links.map(({ label, ...to }) => <a key={to.href} class="button" {...to}>{label}</a>)
        : exitLink;
      display.showHeading(null);
      display.halt(<>{why} {links.length > 1 && <br />}{link}</>);
    },
  });
  // An answer to a prompt exists only in this page until the server has confirmed it.
  addEventListener("beforeunload", (event) => {
    if (connection.isSending && connection.state!.picture && !display.isOnline) {
      event.preventDefault();
    }
  });
  display.targets = () => connection.state!.picture!.targets;
  return connection;
}
