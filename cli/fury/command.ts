import { fury } from "../../games/fury/fury.ts";
import type { Flags } from "../flags/parsers.ts";
import { withSettings } from "../lookup/sessions.ts";
import { start } from "../play/start.ts";
import { runMenus } from "./menus.ts";

export async function run(flags: Flags): Promise<void> {
  if (flags.level) flags.set = [...flags.set ?? [], `level=${flags.level}`];
  const levelGiven = flags.set?.some((setting) => /^\s*level\s*=/i.test(setting));
  // A bad --set is refused before any screen opens.
  const options = fury.options(withSettings(fury, flags));
  const isStored = flags.continue || flags.challenge;
  if (!(levelGiven || isStored || flags.script || flags.bot || flags.headless)) {
    return runMenus(flags, options);
  }
  await start(fury, flags);
}
