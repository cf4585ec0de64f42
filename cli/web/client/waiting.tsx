// What a player sees until the other seats of a match are filled.

import type { ComponentChildren, JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { WaitStatus } from "../match-protocol.ts";

/** After waiting this long, the player is offered a match against the bot. */
const OFFER_BOT_AFTER_MS = 8000;

interface WaitingProps {
  status: WaitStatus;
  query: URLSearchParams;
  fillWithBots(): void;
}

export function Waiting({ status, query, fillWithBots }: WaitingProps): JSX.Element {
  const { title, preset, seats, missing, present, awaited, isHost, otherPresets = [] } = status;
  const [hasWaited, setHasWaited] = useState(false);
  useEffect(() => {
    const timer = setTimeout(() => setHasWaited(true), OFFER_BOT_AFTER_MS);
    return () => clearTimeout(timer);
  }, []);
  const isAlone = present.length === 1;
  const isDeserted = awaited?.every(({ hasLeft }) => hasLeft) ?? (isHost === false && isAlone);
  const address = (given: Record<string, string>): string =>
    `?${new URLSearchParams({ ...preset && { preset }, ...given })}`;
  return (
    <div class="empty waiting">
      <div role="status">
        <p class="big">{headline(status)}</p>
        <p class="hint">{preset ? `${title} · ${preset}` : title}</p>
        {!isAlone && (
          <p>
            Here: <bdi>{present.join(", ")}</bdi>.
          </p>
        )}
        {awaited?.map(({ name, hasLeft }) => (
          <p key={name}>
            <bdi>{name}</bdi> {hasLeft ? "has left." : "has not accepted yet."}
          </p>
        ))}
        {isDeserted && <p>The match begins if they come back while this page is open.</p>}
        {query.has("join") && isAlone && <p>That seat has been taken, so you are next in line.</p>}
        {hasWaited && isAlone && !awaited && !isDeserted && (
          <p>No one has come yet{otherPresets.length > 0 && ` for ${preset}`}.</p>
        )}
      </div>
      {isHost && <Invitation />}
      {otherPresets.map(({ preset, join, who }) => (
        <p key={preset} class="actions">
          <span>
            <bdi>{who}</bdi> is waiting on {preset}.
          </span>
          <Leave href={address({ with: "anyone", join, preset })}>Play on {preset}</Leave>
        </p>
      ))}
      <div class="actions">
        {!isAlone && missing > 0 && (
          <button type="button" class="button primary" onClick={fillWithBots}>
            {missing === 1 ? "Start with a bot" : `Start with ${missing} bots`}
          </button>
        )}
        {isAlone && (hasWaited || isDeserted) && (
          <Leave href={address({ with: "bot" })} isPrimary>
            {seats > 2 ? "Play the bots" : "Play the bot"}
          </Leave>
        )}
        {isDeserted && <Leave href={address({ with: "anyone" })}>Quick match</Leave>}
        {/* The host of an invitation may want to come Back to it. */}
        {isHost
          ? <a class="button" href="../lobby">Back to the lobby</a>
          : <Leave href="../lobby">Back to the lobby</Leave>}
      </div>
      {!isAlone && missing > 0 && <p class="hint">A match with a bot is not rated.</p>}
    </div>
  );
}

function headline({ missing, present, awaited, isHost }: WaitStatus): string {
  if (awaited) return "You have offered a rematch.";
  if (isHost === false && present.length === 1) return "The player who invited you is not here.";
  if (missing === 0) return "Your match is about to begin.";
  return `Waiting for ${missing === 1 ? "one more player" : `${missing} more players`}.`;
}

/**
 * A link that takes the wait's place in the history, so that Back does not queue the player again.
 */
function Leave(
  { href, isPrimary, children }: { href: string; isPrimary?: boolean; children: ComponentChildren },
): JSX.Element {
  function follow(event: MouseEvent): void {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    location.replace(href);
  }
  return (
    <a class={isPrimary ? "button primary" : "button"} href={href} onClick={follow}>{children}</a>
  );
}

function Invitation(): JSX.Element {
  const [copied, setCopied] = useState(false);
  return (
    <>
      <label for="invitation">Send this link, and keep this page open.</label>
      <div class="entry">
        <input
          id="invitation"
          readOnly
          value={location.href}
          onFocus={(event) => event.currentTarget.select()}
        />
        {/* The clipboard API exists only over HTTPS and on localhost. */}
        {navigator.clipboard && (
          <button
            type="button"
            class="button primary"
            onClick={() => navigator.clipboard.writeText(location.href).then(() => setCopied(true))}
          >
            {copied ? "Copied" : "Copy"}
          </button>
        )}
      </div>
      {/^(127\.|localhost$|\[::1\]$)/.test(location.hostname) && (
        <p class="hint">
          It works only on this machine. For a friend elsewhere, open the lobby at the address that
          the server shares.
        </p>
      )}
    </>
  );
}
