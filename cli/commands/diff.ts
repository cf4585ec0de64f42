import { InputError, quote, withErrorPlace } from "../../games/core/errors.ts";
import { ink, wrap } from "../../games/core/frame.ts";
import { toJson } from "../../replays/formats/json.ts";
import { formatCount } from "../../replays/reports/numbers.ts";
import { escapeControls, safeLine } from "../../replays/screen/escape.ts";
import { errorPlace } from "../../replays/session/crash.ts";
import { diff, type DiffSide, startTimeMatters } from "../../replays/session/diff.ts";
import { ABORTED, describeDraw, drawJson, type Log } from "../../replays/session/log.ts";
import { describeMismatch, verify } from "../../replays/session/verify.ts";
import { type CommandDefinition, defineCommand } from "../flags/declare.ts";
import { SESSION_FLAGS, type SessionFlags, sessionOrScriptArgument } from "../flags/shared.ts";
import { gameFinder } from "../lookup/games.ts";
import { loadLogOrScript } from "../lookup/scripts.ts";
import { print, printJson, printNote } from "../process/output.ts";
import { cropToTerminal } from "../terminal/table.ts";

const LABEL_WIDTH = 12;
/** The width left in 80 columns after the `*` marker, the label and `both:`. */
const VALUE_WIDTH = 58;

export const command: CommandDefinition = defineCommand({
  arguments: [sessionOrScriptArgument("a"), sessionOrScriptArgument("b")],
  flags: SESSION_FLAGS,
  run,
});

async function run(flags: SessionFlags, ...names: string[]): Promise<void> {
  const find = await gameFinder(flags);
  const loaded = [await loadLogOrScript(flags, names[0]), await loadLogOrScript(flags, names[1])];
  const logs = loaded.map(({ log }) => log);
  const ids = loaded.map(({ log, isScript }) => isScript ? null : log.id);
  if (logs[0].game !== logs[1].game) {
    const games = logs.map(({ game }) => quote(game)).join(" and ");
    throw new InputError(`the sessions are of different games: ${games}`);
  }
  const sessions = logs.map((log, i) => ({
    name: names[i],
    game: withErrorPlace(names[i], () => find(log)),
    log,
  }));
  const divergence = diff(sessions);
  for (const { name, game, log } of sessions) {
    const mismatch = verify(game, log);
    if (mismatch) {
      printNote(escapeControls(`${name} does not verify: ${describeMismatch(mismatch)}`));
    }
  }
  const setup = pairs(logs.map(setupOf)).filter(([, a, b]) => a !== b);
  if (startTimeMatters(sessions)) setup.push(["start", ...logs.map(startOf)]);
  if (flags.json) {
    const [a, b] = logs.map(({ steps }, i) => {
      const side = divergence?.sides[i];
      const frame = side?.frame.map((line) => safeLine(line, false));
      return { id: ids[i], steps, ...side, draws: side?.draws.map(drawJson), frame };
    });
    return printJson({ step: divergence?.step ?? null, setup: setup.map(([name]) => name), a, b });
  }
  print(
    ...logs.map((log, i) =>
      `${"AB"[i]}: ${escapeControls(ids[i] ?? names[i])}, ${formatCount(log.steps, "step")}`
    ),
  );
  for (const [name, a, b] of setup) print(`Set-up, ${name}: A has ${a}, B has ${b}`);
  if (!divergence) return print("The sessions play the same, step for step.");
  const { step, sides } = divergence;
  print(ink("bold", `They first differ at step ${step}.`));
  for (const [name, a, b] of pairs(sides.map((side) => fieldsOf(side, step)))) {
    if (a === b) print(...field(`  ${name}`, "both:", a));
    else {
      const lines = [...field(`* ${name}`, "A:", a), ...field("", "B:", b)];
      print(...lines.map((line) => ink("yellow", line)));
    }
  }
  sides.forEach(({ frame }, i) =>
    print("", ink("bold", `${"AB"[i]} at step ${step}:`), ...cropToTerminal(frame))
  );
}

type Fields = [name: string, value: string][];

function setupOf({ rules, seed, options }: Log): Fields {
  return [["rules", rules], ["seed", seed], ...Object.entries(Object(options))]
    .map(([name, value]) => [String(name), toJson(value)]);
}

/** Formats the start time in milliseconds, as a script's `@start` takes it, and as a date. */
function startOf({ epochMs }: Log): string {
  return `${epochMs} (${new Date(epochMs).toJSON()})`;
}

function fieldsOf(
  { input, draws, checkpoint, ending, score, scores, error, notes }: DiffSide,
  step: number,
): Fields {
  const soloOutcome = ending === null ? "none" : `${ending}, score ${score}`;
  const annotations = {
    error: error && `${errorPlace(error)}: ${error.message.replace(/\s+/g, " ")}`,
    note: notes?.note === undefined ? undefined : toJson(notes.note),
    refused: notes?.refused?.map(({ answer }) => toJson(answer)).join(", "),
  };
  return [
    ["input", input ?? (step === 0 ? "(set-up)" : "(the session has ended)")],
    ["draws", draws.map(describeDraw).join(", ") || "none"],
    ...Object.entries(checkpoint).map(([name, value]): Fields[0] => [name, String(value)]),
    [
      "outcome",
      scores
        ? `${ending ?? (scores.some(Boolean) ? "forfeit" : ABORTED)}, scores ${
          scores.join(" and ")
        }`
        : soloOutcome,
    ],
    ...Object.entries(annotations).flatMap(([name, text]): Fields => text ? [[name, text]] : []),
  ];
}

/** Returns `[name, value in A, value in B]` for each field, with control characters escaped. */
function pairs(sides: Fields[]): string[][] {
  const [a, b] = sides.map((fields) => new Map(fields));
  return [...new Set([...a.keys(), ...b.keys()])]
    .map((name) => [name, a.get(name) ?? "none", b.get(name) ?? "none"].map(escapeControls));
}

function field(label: string, side: string, value: string): string[] {
  const start = `${label.padEnd(LABEL_WIDTH + 2)} ${side} `;
  return wrap(value, VALUE_WIDTH).map((line, i) => (i ? " ".repeat(start.length) : start) + line);
}
