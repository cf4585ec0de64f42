import defer * as shlex from "shlex";
import type { BotSpec } from "../../../bench/bots/spec.ts";
import type { GameResult, Plan } from "../../../bench/eval/plan.ts";
import { modulesOf } from "../../../bench/load-game.ts";
import { DEFAULT_REACTION_MS, DEFAULT_TIMEOUT_MS } from "../../../replays/play/defaults.ts";
import { widthOf } from "../../../replays/screen/cells.ts";
import { escapeControls } from "../../../replays/screen/escape.ts";
import { shortId, STEP_CAP } from "../../../replays/session/log.ts";
import { durationText } from "../../flags/parsers.ts";
import { commandLine, sessionCommand, shellWord } from "../../process/command-line.ts";
import { REPORT_COLUMNS } from "../../terminal/ranking.ts";
import type { EvalFlags } from "../eval.ts";

/** Returns the command line that replays one result, or plays it again if it was not stored. */
export function viewCommand(
  flags: EvalFlags,
  plan: Plan,
  lineup: number[],
  { session, seed, ending, failure }: GameResult,
): string {
  const hasSeats = lineup.length > 1;
  if (session) {
    // A bot's notes and error show only from its own seat.
    const seat = hasSeats && failure ? ["--seat", String(failure.seat)] : [];
    const game = modulesOf(plan.game);
    return sessionCommand({ ...flags, game }, "replay", shortId(session), ...seat);
  }
  const bots = lineup.map((bot) => plan.bots[bot]);
  const names = bots.map(({ name, source }) => source ?? name);
  // Only eval has a sandbox, so it is asked to record the game, which can then be replayed.
  const isSandboxed = bots.some(({ sandbox }) => sandbox);
  const start = isSandboxed
    ? ["eval", plan.game, "--bot", ...new Set(bots.map(asOneBot)), "--seeds", seed, "--record"]
    // Unlike a game's own command, `play` reads no settings file.
    : [
      "play",
      plan.game,
      ...names.flatMap((name, seat) => hasSeats ? ["--seat", `${seat}=${name}`] : ["--bot", name]),
      "--seed",
      seed,
    ];
  return commandLine(
    ...start,
    ...isSandboxed ? ["--sandbox"] : [],
    ...(flags.set ?? []).flatMap((setting) => ["--set", setting]),
    ...(flags.allow ?? []).flatMap((permission) => ["--allow", permission]),
    ...ending === STEP_CAP ? ["--max-steps", plan.maxSteps] : [],
    ...plan.reactionMs === DEFAULT_REACTION_MS ? [] : ["--reaction", plan.reactionMs],
    ...plan.timeoutMs === DEFAULT_TIMEOUT_MS ? [] : ["--timeout", durationText(plan.timeoutMs)],
    ...plan.text ? ["--text"] : [],
    ...plan.retries ? ["--retries", plan.retries] : [],
  );
}

/** `eval` takes a folder for many entries, unless it has a name. */
function asOneBot({ name, source }: BotSpec): string {
  if (source === undefined) return name;
  return `${name.replace(/[^\p{L}\p{N}_.]+/gu, "_")}=${source}`;
}

/**
 * Returns `label` and a command, broken with backslashes so that it fits the report and can still
 * be pasted. Windows's shells do not agree on how to continue a line, so there it stays whole.
 */
export function commandLines(label: string, command: string): string[] {
  const whole = escapeControls(label + command);
  if (widthOf(whole) <= REPORT_COLUMNS || Deno.build.os === "windows") return [whole];
  const lines = [label.trimEnd()];
  const fits = (line: string): boolean => widthOf(line) <= REPORT_COLUMNS - " \\".length;
  const quoted = (word: string): string => escapeControls(shellWord(word));
  for (const word of shlex.split(command)) {
    if (fits(`${lines.at(-1)} ${quoted(word)}`)) {
      lines[lines.length - 1] += ` ${quoted(word)}`;
      continue;
    }
    lines[lines.length - 1] += " \\";
    // A word that is wider than a line goes on with no indent, which would end the word.
    let [indent, piece] = ["      ", ""];
    for (const character of word) {
      if (!fits(indent + quoted(piece + character))) {
        lines.push(`${indent}${quoted(piece)}\\`);
        indent = piece = "";
      }
      piece += character;
    }
    lines.push(indent + quoted(piece));
  }
  return lines;
}
