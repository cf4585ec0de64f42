// Players' names: which are allowed, and when two are the same.

import { InputError } from "../../games/core/errors.ts";

/** A registered player. */
export interface Player {
  name: string;
  city: string;
}

const MAX_NAME_LENGTH = 24;

/** Tidies a name or a city. Length counts what a reader sees as one character. */
export function readName(typed: string, most = MAX_NAME_LENGTH): string {
  const name = typed.normalize().trim().replace(/\p{Zs}+/gu, " ");
  if (/[\p{Cc}\p{Cs}\p{Zl}\p{Zp}\u202a-\u202e\u2066-\u2069]/u.test(name)) {
    throw new InputError("it cannot hold control characters");
  }
  const tooLong = name.length > most &&
    (name.length > 10 * most || [...new Intl.Segmenter().segment(name)].length > most);
  if (tooLong || !fold(name)) throw new InputError(`it must have 1 to ${most} characters`);
  return name;
}

export function readPlayer({ name, city }: Player): Player {
  return { name: readName(name), city: readName(city) };
}

/** Text without its letter case, Unicode form, invisible characters and spare spaces. */
export function fold(text: string): string {
  return text.normalize("NFKC").toLowerCase().toUpperCase().toLowerCase().normalize("NFKC")
    .replace(/\p{Default_Ignorable_Code_Point}/gu, "").replace(/[‘’ʼ]/g, "'")
    .replace(/\s+/g, " ").trim();
}

export function playerKey({ name, city }: Player): string {
  return `${fold(name)}\t${fold(city)}`;
}

/** Whether `text` names a player, as `NAME` or as `NAME, CITY`. */
export function isCalled(
  { name, city }: { name: string; city: string | null },
  text: string,
): boolean {
  const tidy = (text: string): string => fold(text.replaceAll(",", ", "));
  return tidy(name) === tidy(text) || (city !== null && tidy(`${name}, ${city}`) === tidy(text));
}

/** `NAME, CITY`, which is how a player is named in a command. */
export function fullName({ name, city }: { name: string; city: string | null }): string {
  return city === null ? name : `${name}, ${city}`;
}
