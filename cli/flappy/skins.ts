import { SKINS } from "../../games/flappy/options.ts";

/**
 * The skins of a new settings file. They are the default characters in colour, and since the player
 * did not choose that colour, it gives way to NO_COLOR.
 */
export const FIRST_SKINS = { roll_skin: "\x1b[32;42m|\x1b[0m", p_skin: "\x1b[1;33mO\x1b[0m" };

/** Those of flappy's options that only change its looks. */
export function skinsOf(options: unknown): object {
  const isSkin = (key: string): boolean => SKINS.some((skin) => skin === key);
  return Object.fromEntries(Object.entries(Object(options)).filter(([key]) => isSkin(key)));
}
