// Where a replay's page opens: where it was left, after Back or a reload, or where its link says.

import { randomId } from "./socket.ts";

export interface Place {
  step: number;
  /** The seat whose side is shown. */
  seat?: number;
  /** Whether a live session was being followed, so that the page goes on from its present. */
  isFollowing?: boolean;
}

export function placeHash(step: number, seat: number | undefined): string {
  return `#step=${step}${seat === undefined ? "" : `&seat=${seat}`}`;
}

function linkedPlace(): Place | undefined {
  const [, step, seat] = /^#step=(\d+)(?:&seat=(\d+))?$/.exec(location.hash) ?? [];
  return step ? { step: Number(step), seat: seat ? Number(seat) : undefined } : undefined;
}

/**
 * Keeps a place for each entry of the tab's history. An entry cannot be changed while its page is
 * being left, so it holds only a key to the tab's storage.
 */
export class PlaceStore {
  #key = "";

  /** Returns the place of the history's current entry, under which places are saved from now on. */
  open(): Place | undefined {
    if (!history.state) history.replaceState(`reprise-place-${randomId()}`, "");
    this.#key = history.state;
    try {
      return JSON.parse(sessionStorage.getItem(this.#key)!) ?? linkedPlace();
    } catch {
      return linkedPlace();
    }
  }

  save(place: Place): void {
    try {
      sessionStorage.setItem(this.#key, JSON.stringify(place));
    } catch {
      // The browser forbids storage, so the page will open where its link says.
    }
  }
}
