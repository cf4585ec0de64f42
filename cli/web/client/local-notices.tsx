// What a page with no server shows around its game: a download, and why a game cannot go on.

import { type JSX, render } from "preact";
import { errorPlace } from "../../../replays/session/crash.ts";
import type { Log } from "../../../replays/session/log.ts";
import { Download } from "./end.tsx";

/**
 * `wayOn` is the address of a new game. Without it, the page is a replay's, and can be reloaded.
 */
export function CrashNotice({ log, wayOn }: { log: Log; wayOn?: string }): JSX.Element {
  return (
    <>
      The game has crashed {errorPlace(log.error!)}: <bdi>{log.error!.message.slice(0, 300)}</bdi>
      <br />
      To report it, send the recording to the game's author.
      <br />
      <Download log={log}>Download the recording</Download>
      {wayOn
        ? <a class="button" href={wayOn}>Start a new game</a>
        : (
          <button type="button" class="button" onClick={() => location.reload()}>
            Back to the replay
          </button>
        )}
    </>
  );
}

export function ChangedNotice({ log, wayOn }: { log: Log; wayOn: string }): JSX.Element {
  return (
    <>
      The game's rules have changed since you played, so your unfinished game cannot go on.
      <br />
      <a class="button primary" href={wayOn}>Start a new game</a>
      <Download log={log}>Download the old one</Download>
    </>
  );
}

let place: HTMLElement | undefined;

/** Offers the game in play as a download, in the top bar. With no `log`, removes the offer. */
export function offerDownload(log?: Log, isKept = true): void {
  if (!place) {
    place = Object.assign(document.createElement("p"), { className: "unfinished" });
    document.querySelector(".logo")!.after(place);
  }
  render(
    log && (
      <>
        <Download log={log} />
        <span class="hint" role="status">
          {!isKept && " This browser cannot keep the game if you leave."}
        </span>
      </>
    ),
    place,
  );
}
