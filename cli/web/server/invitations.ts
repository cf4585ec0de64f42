// Invitations and rematches are not stored. Their matches' ids are derived, so a link still works
// after a restart.

import { digest } from "../../../replays/session/digest.ts";
import type { Visitor } from "../visitor.ts";

/** Hashes `parts` into a UUID, so that the id does not reveal an invitation's secret. */
export function deriveMatchId(...parts: string[]): string {
  return digest(...parts).replace(/(.{8})(.{4}).(.{3}).(.{3})(.{12}).*/, "$1-$2-4$3-8$4-$5");
}

function signed(random: string, guest: string): string {
  return `${random}-${digest(random, guest).slice(0, 8)}`;
}

/** Returns an invitation's secret, which is marked as having been made in the visitor's browser. */
export function newInvitation({ guest }: Visitor): string {
  return signed(crypto.randomUUID().replaceAll("-", ""), guest);
}

/**
 * Whether the invitation was made in the visitor's browser. This only chooses the text of the
 * waiting page, and grants no rights.
 */
export function isHostOf(secret: string, { guest }: Visitor): boolean {
  return secret === signed(secret.split("-")[0], guest);
}
