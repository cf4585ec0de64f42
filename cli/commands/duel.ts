import { duel } from "../../games/duel/duel.ts";
import type { Flags } from "../flags/parsers.ts";
import { start } from "../play/start.ts";

export async function run(flags: Flags): Promise<void> {
  if (flags.level) flags.set = [...flags.set ?? [], `level=${flags.level}`];
  await start(duel, flags);
}
