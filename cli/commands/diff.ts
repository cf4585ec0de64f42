import { at, InputError } from "../../games/errors.ts";
import { ink } from "../../games/frame.ts";
import { diff, type Side } from "../../replays/diff.ts";
import { toJson } from "../../replays/formats/text.ts";
import type { Log } from "../../replays/log.ts";
import { inert } from "../../replays/screen/text.ts";
import type { Flags } from "../flags.ts";
import { gameFinder, loadLog } from "../open.ts";
import { counted, print, printJson } from "../output.ts";

export async function run(flags: Flags, ...names: string[]): Promise<void> {
  const find = await gameFinder(flags);
  const logs = [await loadLog(flags, names[0]), await loadLog(flags, names[1])];
  if (logs[0].game !== logs[1].game) {
    throw new InputError(
      `the sessions are of different games: ${logs[0].game} and ${logs[1].game}`,
    );
  }
  const parting = diff(logs.map((log, i) => ({ log, game: at(names[i], () => find(log)) })));
  const setup = differences(logs.map(setupOf));
  if (flags.json) {
    const [a, b] = logs.map(({ id }, i) => ({ id, ...parting?.sides[i] }));
    return printJson({ step: parting?.step ?? null, setup: setup.map(([name]) => name), a, b });
  }
  print(...logs.map((log, i) => `${"AB"[i]}: ${inert(log.id)}, ${counted(log.steps, "step")}`));
  for (const [name, a, b] of setup) print(inert(`Set-up, ${name}: A has ${a}, B has ${b}`));
  if (!parting) return print("The sessions play the same, step for step.");
  const { step, sides } = parting;
  print(ink("bold", `They part at step ${step}.`));
  const fields = sides.map((side) => fieldsOf(side, step));
  for (const name of new Set(fields.flatMap(Object.keys))) {
    const [a, b] = fields.map((field) => inert(field[name] ?? "none"));
    const label = inert(name).padEnd(12);
    if (a === b) print(`  ${label} both: ${a}`);
    else print(ink("yellow", `* ${label} A: ${a}`), ink("yellow", `  ${" ".repeat(12)} B: ${b}`));
  }
  sides.forEach(({ frame }, i) => print("", ink("bold", `${"AB"[i]} at step ${step}:`), ...frame));
}

function setupOf({ rules, seed, options }: Log): Record<string, unknown> {
  return { rules, seed, ...Object(options) };
}

function differences([a, b]: Record<string, unknown>[]): [string, string, string][] {
  return Object.keys({ ...a, ...b })
    .map((
      name,
    ): [string, string, string] => [name, toJson(a[name] ?? null), toJson(b[name] ?? null)])
    .filter(([, a, b]) => a !== b);
}

function fieldsOf(
  { input, draws, checkpoint, ending }: Side,
  step: number,
): Record<string, string> {
  return {
    input: input ?? (step === 0 ? "(set-up)" : "(the session has ended)"),
    draws: draws.join(", ") || "none",
    ...Object.fromEntries(Object.entries(checkpoint).map(([name, value]) => [name, String(value)])),
    ending: ending ?? "none",
  };
}
