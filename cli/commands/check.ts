import { examineAfresh } from "../../bench/check/fresh.ts";
import { fuzz, type Verdict } from "../../bench/check/fuzz.ts";
import { loadGame } from "../../bench/load-game.ts";
import { InputError } from "../../games/errors.ts";
import { ink } from "../../games/frame.ts";
import { type Script, writeAnswers, writeSetup } from "../../replays/formats/script.ts";
import { type Header, newHeader } from "../../replays/header.ts";
import { DEFAULT_MAX_STEPS } from "../../replays/play/defaults.ts";
import { inert } from "../../replays/screen/inert.ts";
import { commandLine } from "../command-line.ts";
import { writeResult } from "../files.ts";
import type { Flags } from "../flags.ts";
import { withSettings } from "../open.ts";
import { counted, note, print, printJson } from "../output.ts";
import { openScript, underScript } from "../play/setup.ts";

export async function run(flags: Flags, name: string): Promise<void> {
  const script = flags.script ? await openScript(flags.script) : undefined;
  const { game, options } = underScript(await loadGame(name), {}, script);
  const header = newHeader(game, {
    origin: "bot",
    player: "check",
    options: withSettings(game, flags, options),
    seed: flags.seed ?? script?.seed ?? 1,
    epochMs: script?.epochMs ?? 0,
  });
  const { games, steps, finding } = script
    ? await checkScript(name, header, script, Math.max(flags.maxSteps!, DEFAULT_MAX_STEPS))
    : await fuzz(name, game, header, { steps: flags.steps, maxSteps: flags.maxSteps! });
  const extent = `${counted(games, "game")} and ${counted(steps, "answer")}`;
  if (!finding) {
    if (flags.json) return printJson({ game: game.id, games, steps, fault: null });
    return print(`${ink("green", "OK")}: no fault in ${extent} of ${game.id}.`);
  }
  Deno.exitCode = 1;
  const { kind, step, message } = finding.fault;
  const summary = inert(`${kind} at step ${step}: ${message}`);
  const text = [
    `# ${summary}\n`,
    ...writeSetup(game, finding.header),
    ...writeAnswers(finding.typed),
    "@stop\n",
  ].join("");
  const written = flags.output && await writeResult(flags, [text]);
  if (flags.json) {
    return printJson({ game: game.id, games, steps, fault: { kind, step, message, script: text } });
  }
  // The script alone goes to standard output, so that it can be redirected to a file.
  note(`${ink("red", "FAULT")} after ${extent}: ${summary}`);
  if (!flags.output) await writeResult(flags, [text]);
  if (finding.needsEarlier) return note("No one game shows this fault. To see it, check again.");
  const again = commandLine("check", name, "--script", written ? flags.output! : "FILE");
  note(`${written ? "" : "Save that script as FILE. "}To reproduce the fault: ${again}`);
}

async function checkScript(
  name: string,
  header: Header,
  script: Script,
  most: number,
): Promise<Verdict> {
  const answers: string[] = [];
  for (let next = await script.peek(); next; next = await script.peek()) {
    if (answers.push(next.text) > most) {
      throw new InputError(`${script.name} has more than ${most} answers; raise --max-steps`);
    }
    script.take();
  }
  const { typed, fault } = await examineAfresh({ name, header, typed: answers });
  return { games: 1, steps: typed.length, finding: fault && { name, header, typed, fault } };
}
