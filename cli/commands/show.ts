import { toJson } from "../../replays/formats/text.ts";
import { describeDraw, eventsOf, type Log, type Summary } from "../../replays/log.ts";
import { inert } from "../../replays/screen/text.ts";
import { UNRANKED } from "../../replays/store/ranking.ts";
import { type Listed, selectSessions } from "../../replays/store/sessions.ts";
import { writeResult } from "../files.ts";
import type { Flags } from "../flags.ts";
import { loadLog, namesFile, openDatabase } from "../open.ts";
import { localTime, printJson } from "../output.ts";

export async function run(flags: Flags, name: string): Promise<void> {
  const log = await loadLog(flags, name);
  let branches: Summary[] = [];
  if (!namesFile(name)) {
    using db = await openDatabase(flags, "read");
    branches = selectSessions(db, "WHERE parent = ? ORDER BY key", log.id);
  }
  if (!flags.json) return void await writeResult(flags, describe(log, branches));
  printJson({
    ...log,
    branches: branches.map(({ id }) => id),
    inputs: log.inputs.map(([step, input, ms]) => ({ step, input, ms })),
    draws: log.draws.map(([step, , label, min, max, value]) => ({ step, label, min, max, value })),
    checkpoints: log.checkpoints.map(([step, state]) => ({ step, state })),
  });
}

function* describe(log: Log & Partial<Listed>, branches: Summary[]): Generator<string> {
  const facts = [
    ["Session", log.id],
    ["Game", `${log.game}, rules version ${log.rules}`],
    ["Options", toJson(log.options ?? {})],
    ["Seed", `${log.seed} (${log.freshSeed ? "fresh" : "chosen"})`],
    ["Started", localTime(log.startedMs)],
    ["Player", `${log.player}${log.city === null ? "" : `, ${log.city}`} (${log.origin})`],
    ["Unranked", log.unranked && UNRANKED[log.unranked]],
    ["Parent", log.parent && `${log.parent}, after step ${log.parentStep}`],
    ...branches.map(({ id, parentStep }) => ["Branch", `${id}, after step ${parentStep}`]),
    ["Steps", String(log.steps)],
    ["Ending", log.ending ?? `unfinished${log.stopped ? ` (${log.stopped})` : ""}`],
    ["Score", log.score?.toString()],
  ];
  for (const [label, fact] of facts) if (fact) yield `${label!.padEnd(9)}${inert(fact)}\n`;

  const line = (step: string | number, input: string, ms: string | number, draws: string): string =>
    `${
      inert(`${String(step).padStart(7)}  ${input.padEnd(10)} ${String(ms).padStart(6)}  ${draws}`)
        .trimEnd()
    }\n`;
  yield `\n${line("Step", "Input", "ms", "Draws")}`;
  for (const { step, input, draws } of eventsOf(log)) {
    if (!input && draws.length === 0) continue;
    const given = input?.[1] ?? (step === 0 ? "(set-up)" : "(idle)");
    yield line(step, given, input?.[2] ?? "", draws.map(describeDraw).join(", "));
  }
}
