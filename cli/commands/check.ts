import { readBotSpec } from "../../bench/bots/spec.ts";
import { requireFields } from "../../bench/check/fields.ts";
import { checkGame, type Task, type Verdict } from "../../bench/check/fuzz.ts";
import { checkInSubprocess } from "../../bench/check/supervisor.ts";
import { loadGame, MODULE } from "../../bench/load-game.ts";
import { InputError } from "../../games/core/errors.ts";
import { ink } from "../../games/core/frame.ts";
import { type Game, gameWithRules } from "../../games/core/game.ts";
import { type Script, writeAnswers, writeSetup } from "../../replays/formats/script.ts";
import { DEFAULT_MAX_STEPS } from "../../replays/play/defaults.ts";
import { formatCount } from "../../replays/reports/numbers.ts";
import { escapeControls } from "../../replays/screen/escape.ts";
import { newLog } from "../../replays/session/log.ts";
import { stackLines } from "../../replays/session/stack.ts";
import { type CommandDefinition, defineCommand, flag, type FlagValues } from "../flags/declare.ts";
import { path, repeated, seed, wholeNumber } from "../flags/parsers.ts";
import {
  BOT_FLAGS,
  BOT_KINDS,
  GAME_ARGUMENT,
  json,
  maxStepsFlag,
  noWorkLimit,
  outputFlag,
  set,
} from "../flags/shared.ts";
import { withSettings } from "../lookup/games.ts";
import { applyScriptDirectives, openScript } from "../play/setup.ts";
import { commandLine } from "../process/command-line.ts";
import { writeResult } from "../process/files.ts";
import { catchInterrupts, interrupted } from "../process/interrupt.ts";
import { print, printJson, printNote } from "../process/output.ts";

const FLAGS = {
  steps: flag("--steps <n>", "answers to play in all", wholeNumber(1)).default(50_000),
  maxSteps: maxStepsFlag("answers to play in one game").default(10_000),
  seed: flag("--seed <n>", "the first seed (default: 1)", seed),
  set,
  bot: flag(
    "--bot <bot>",
    `let this bot play, to get further than chance does: ${BOT_KINDS}`,
    repeated,
  ),
  ...BOT_FLAGS,
  script: flag("--script <file>", "check only the game that this script plays", path),
  output: outputFlag("write the script that reproduces a fault to a file"),
  workLimit: noWorkLimit,
  db: flag("--db <file>", "not used: check stores nothing").hidden(),
  json,
};
type Flags = FlagValues<typeof FLAGS>;

export const command: CommandDefinition = defineCommand({
  arguments: [GAME_ARGUMENT],
  flags: FLAGS,
  run,
});

async function run(flags: Flags, name: string): Promise<void> {
  if (flags.script && flags.bot) throw new InputError("give --script or --bot, not both");
  const script = flags.script ? await openScript(flags.script) : undefined;
  const typed = script && await answersOf(script, Math.max(flags.maxSteps, DEFAULT_MAX_STEPS));
  const prepare = async (): Promise<Task> => {
    const latest = await loadGame(name);
    requireFields(name, latest);
    const { game, options } = applyScriptDirectives(latest, {}, script);
    const header = newLog(game, {
      origin: "bot",
      player: "check",
      options: withSettings(game, flags, options),
      seed: flags.seed ?? script?.seed ?? 1,
      epochMs: script?.epochMs ?? 0,
    });
    const bot = flags.bot === undefined ? undefined : {
      spec: readBotSpec(game, flags.bot.at(-1)!, flags.allow),
      timeoutMs: flags.timeout,
      reactionMs: flags.reaction,
    };
    return { name, header, typed, bot, limits: { steps: flags.steps, maxSteps: flags.maxSteps } };
  };
  let verdict: Verdict | undefined;
  // A user's module may loop forever, so it is checked in a child process if permissions allow one.
  if (MODULE.test(name) && Deno.permissions.querySync({ name: "run" }).state === "granted") {
    catchInterrupts();
    verdict = await checkInSubprocess(name, prepare, { print: printNote, signal: interrupted });
  } else verdict = await checkGame(await prepare());
  if (verdict) await report(flags, name, await loadGame(name), verdict);
}

async function report(flags: Flags, name: string, game: Game, verdict: Verdict): Promise<void> {
  const { games, steps, finding, warnings = [] } = verdict;
  const totals = { game: game.id, games, steps, ...warnings.length && { warnings } };
  if (!flags.json) {
    for (const warning of warnings) {
      printNote(`${ink("yellow", "Warning")}: ${escapeControls(warning)}.`);
    }
  }
  const extent = `${formatCount(games, "game")} and ${formatCount(steps, "answer")}`;
  if (!finding) {
    if (flags.json) return printJson({ ...totals, fault: null });
    return print(`${ink("green", "OK")}: no fault in ${extent} of ${game.id}.`);
  }
  Deno.exitCode = 1;
  const { kind, step, message, frames = [] } = finding.fault;
  const stack = stackLines(frames, Deno.cwd());
  const summary = escapeControls(`${kind} at step ${step}: ${message}`);
  const text = [
    `# ${summary}\n`,
    ...writeSetup(gameWithRules(game, finding.header.rules), finding.header),
    ...writeAnswers(finding.typed),
    "@stop\n",
  ].join("");
  const written = flags.output && await writeResult(flags, [text]);
  if (flags.json) {
    return printJson({ ...totals, fault: { kind, step, message, stack, script: text } });
  }
  // The script alone goes to standard output, so that it can be redirected to a file.
  printNote(`${ink("red", "FAULT")} after ${extent}: ${summary}`);
  for (const line of stack) printNote(`    ${escapeControls(line)}`);
  if (kind === "shared_state") {
    printNote("If the state is a library's generator, see Libraries in docs/authors/checking.md.");
  }
  if (!flags.output) await writeResult(flags, [text]);
  if (finding.needsEarlier) {
    return printNote("No one game shows this fault. To see it, check again.");
  }
  const again = commandLine("check", name, "--script", written ? flags.output! : "FILE");
  printNote(`${written ? "" : "Save that script as FILE. "}To reproduce the fault: ${again}`);
}

async function answersOf(script: Script, limit: number): Promise<string[]> {
  const answers: string[] = [];
  for (let next = await script.peek(); next; next = await script.peek()) {
    if (answers.push(next.text) > limit) {
      throw new InputError(`${script.name} has more than ${limit} answers; raise --max-steps`);
    }
    script.take();
  }
  return answers;
}
