import { fury } from "../../games/fury/fury.ts";
import { challengeOf } from "../../replays/store/challenges.ts";
import type { Flags } from "../flags.ts";
import { openDatabase, withSettings } from "../open.ts";
import { print } from "../output.ts";
import { start } from "../play/start.ts";
import { verdict } from "./accounts.ts";
import { runMenus } from "./menus.ts";

export async function run(flags: Flags): Promise<void> {
  if (flags.level) flags.set = [...flags.set ?? [], `level=${flags.level}`];
  const levelGiven = flags.set?.some((setting) => /^\s*level\s*=/i.test(setting));
  // A bad --set is refused before any screen opens.
  const options = withSettings(fury, flags);
  const isStored = flags.continue || flags.challenge;
  if (!(levelGiven || isStored || flags.script || flags.bot || flags.headless)) {
    return runMenus(flags, options);
  }

  const session = await start(fury, flags);
  if (session?.log.origin !== "live" || !session.outcome || !flags.record || flags.json) return;
  using db = await openDatabase(flags, "read");
  // An attempt's report has said what it counts for.
  if (!challengeOf(db, session.id)) print(verdict(db, session, flags));
}
