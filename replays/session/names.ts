// Validating and comparing players' names.

import { InputError } from "../../games/core/errors.ts";

/** A registered player. */
export interface Player {
  name: string;
  city: string;
}

export const MAX_NAME_LENGTH = 60;

/**
 * The invisible marks of writing direction that come with text pasted from a contact list or a web
 * page. The right-to-left override is not among them, since it makes text read as other text.
 */
const DIRECTION_MARKS = /[\u061c\u200e\u200f\u202a-\u202d\u2066-\u2069]/g;

/**
 * Normalises a name or a city. Throws if it is blank, too long or has control characters. Length is
 * counted in graphemes, which a reader sees as single characters.
 */
export function readName(typed: string, maxLength = MAX_NAME_LENGTH): string {
  const name = typed.replace(DIRECTION_MARKS, "").normalize().trim().replace(/\p{Zs}+/gu, " ");
  if (/[\p{Cc}\p{Cs}\p{Zl}\p{Zp}\u202e]/u.test(name)) {
    throw new InputError("it cannot hold control characters");
  }
  const tooLong = name.length > maxLength &&
    (name.length > 10 * maxLength || [...new Intl.Segmenter().segment(name)].length > maxLength);
  if (tooLong || !foldName(name)) throw new InputError(`it must have 1 to ${maxLength} characters`);
  return name;
}

export function readPlayer({ name, city }: Player): Player {
  return { name: readName(name), city: readName(city) };
}

/**
 * Returns `text` in a form for comparing, in which letter case, Unicode form, invisible characters,
 * the style of apostrophes and extra spaces make no difference.
 */
export function foldName(text: string): string {
  return text.normalize("NFKC").toLowerCase().toUpperCase().toLowerCase().normalize("NFKC")
    .replace(/\p{Default_Ignorable_Code_Point}/gu, "").replace(/[‘’ʼ]/g, "'")
    .replace(/\s+/g, " ").trim();
}

/** Returns a key that is equal for every spelling of the same player's name and city. */
export function playerKey({ name, city }: Player): string {
  return `${foldName(name)}\t${foldName(city)}`;
}

/** Whether `text` names a player, as `NAME` or as `NAME, CITY`. */
export function matchesPlayer(
  { name, city }: { name: string; city: string | null },
  text: string,
): boolean {
  const normalise = (text: string): string => foldName(text.replaceAll(",", ", "));
  return normalise(name) === normalise(text) ||
    (city !== null && normalise(`${name}, ${city}`) === normalise(text));
}

/** Returns `NAME, CITY`, or `NAME` if there is no city. Commands take a player in this form. */
export function fullName({ name, city }: { name: string; city: string | null }): string {
  return city === null ? name : `${name}, ${city}`;
}
