import { InputError, quote, withErrorPlace } from "../../../games/core/errors.ts";
import { type Player, readName } from "../../../replays/session/names.ts";

/** Parses `NAME, CITY`. A name alone is accepted if `city` is given. */
export function readFullName(text: string, city?: string): Player {
  const comma = text.lastIndexOf(",");
  if (comma >= 0) return validPlayer(text.slice(0, comma), text.slice(comma + 1));
  return validPlayer(text, city);
}

export function validPlayer(name: string, city: string | undefined): Player {
  if (!name.trim()) throw new InputError("the name is missing");
  const validName = withErrorPlace(`the name ${quote(name)}`, () => readName(name));
  if (!city?.trim()) {
    throw new InputError(`${quote(name)} has no city or team; add one, or give --city`);
  }
  return { name: validName, city: withErrorPlace(`the city ${quote(city)}`, () => readName(city)) };
}
