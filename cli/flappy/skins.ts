import { SKINS } from "../../games/flappy/options.ts";

/** Returns only the skins from flappy's options. */
export function skinsOf(options: unknown): object {
  const isSkin = (key: string): boolean => SKINS.some((skin) => skin === key);
  return Object.fromEntries(Object.entries(Object(options)).filter(([key]) => isSkin(key)));
}
