// The address of an entrant's page, which is also its file's name in a static site.

import { createHash } from "node:crypto";
import type { Challenge } from "../../replays/store/club/challenges.ts";

const MAX_READABLE_LENGTH = 40;
/** Windows keeps these names for devices, and a web host serves `index` for the folder. */
const RESERVED = /^(con|prn|aux|nul|com\d|lpt\d|index)$/;

/**
 * Returns an entry's name in `a-z`, `0-9`, `-` and `_`. A name that has to be changed gets two
 * hyphens and a hash, so that no two share a file, even on a disk that ignores case. The result
 * depends on no other entry, so a late one changes nobody's address.
 */
export function entrantSlug(name: string): string {
  const readable = name.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase()
    .replace(/\W+/g, "-").slice(0, MAX_READABLE_LENGTH).replace(/^[-_]+|-$/g, "");
  if (readable === name && !RESERVED.test(name)) return name;
  const hash = createHash("sha256").update(name).digest("hex").slice(0, 12);
  return `${readable || "entry"}--${hash}`;
}

export function entrantRoute({ slug }: Challenge, name: string): string {
  return `challenges/${slug}/${entrantSlug(name)}`;
}
