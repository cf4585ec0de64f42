import { SKINS } from "../../games/flappy/options.ts";

/**
 * The skins in a new settings file: the default characters, in colour. The player did not choose
 * these colours, so NO_COLOR turns them off.
 */
export const COLOURED_SKINS = { roll_skin: "\x1b[32;42m|\x1b[0m", p_skin: "\x1b[1;33mO\x1b[0m" };

/** Returns only the skins from flappy's options. */
export function skinsOf(options: unknown): object {
  const isSkin = (key: string): boolean => SKINS.some((skin) => skin === key);
  return Object.fromEntries(Object.entries(Object(options)).filter(([key]) => isSkin(key)));
}
