/** Who gave the inputs. */
export const ORIGINS = ["live", "script", "bot", "library"] as const;

/**
 * What is known of a session before its first step, with the kind of each value. The type, the
 * recording's first line and the database's columns all follow this one list, in this order.
 */
export const HEADER = {
  id: "id",
  game: "text",
  rules: "count",
  options: "json",
  seed: "count",
  /** Whether the seed came from `crypto`, so that no one knew it. */
  freshSeed: "flag",
  /** The time of day that the game was told. A branch keeps its parent's. */
  epochMs: "time",
  /** When the session was really played. */
  startedMs: "time",
  origin: "origin",
  player: "text",
  /** Set when the player is a registered one. */
  city: "text or null",
  parent: "id or null",
  parentStep: "step or null",
} as const;

/** The type of each kind of value. */
export interface Kinds {
  "id": string;
  "text": string;
  "count": number;
  "time": number;
  "flag": boolean;
  "json": unknown;
  "origin": typeof ORIGINS[number];
  "text or null": string | null;
  "id or null": string | null;
  "step or null": number | null;
}

type Fields = { -readonly [Field in keyof typeof HEADER]: Kinds[typeof HEADER[Field]] };

/** Who sits in one seat of a game for several. */
export type Seat = Pick<Fields, "origin" | "player" | "city">;

export interface Header extends Fields {
  /** Only a game with seats has them. The header's own player is then whoever began the game. */
  seats?: Seat[];
}

export const HEADER_FIELDS = Object.keys(HEADER) as (keyof Fields)[];

/** What must be said to start a session, and what else may be. */
export type Given = Pick<Header, "origin" | "player"> & Partial<Header>;

export function freshSeed(): number {
  const [low, high] = crypto.getRandomValues(new Uint32Array(2));
  return (high >>> 11) * 4294967296 + low;
}
