import type { LeftOut } from "../../../bench/bots/folder.ts";
import type { GameResult, Plan } from "../../../bench/eval/plan.ts";
import { ink } from "../../../games/core/frame.ts";
import { unknownFieldWarning } from "../../../replays/play/agent.ts";
import { formatCount } from "../../../replays/reports/numbers.ts";
import { escapeControls } from "../../../replays/screen/escape.ts";
import { printNote } from "../../process/output.ts";
import type { EvalFlags } from "../eval.ts";
import { commandLines, viewCommand } from "./view-command.ts";

/** One bot's forfeits of one kind. The seed, the message and the command are the first one's. */
interface ForfeitKind {
  name: string;
  ending: string;
  games: number;
  seed: number;
  message: string;
  command: string;
}

/** What a batch's bots did wrong: failed trials, forfeits, refused answers and unknown fields. */
export class Faults {
  /** For each bot, how many of its answers were refused, counting any that forfeited a game. */
  readonly slips: number[];
  /** For each bot, how many games it forfeited. */
  readonly forfeits: number[];
  readonly #kinds = new Map<string, ForfeitKind>();
  readonly #warnings = new Set<string>();

  constructor(readonly flags: EvalFlags, readonly plan: Plan, readonly leftOut: LeftOut[] = []) {
    this.forfeits = plan.bots.map(() => 0);
    this.slips = plan.bots.map(() => 0);
  }

  /** Counts a game's faults. A bot's first forfeit of each kind is explained at once. */
  add(result: GameResult, lineup: number[]): void {
    const { flags, plan } = this;
    const { seed, ending, failure, slips, unknownFields } = result;
    slips?.forEach((count, seat) => this.slips[lineup[seat]] += count);
    for (const [bot, field] of unknownFields ?? []) {
      const warning = `${plan.bots[bot].name}: ${unknownFieldWarning(field)}`;
      if (!this.#warnings.has(warning)) printNote(escapeControls(warning));
      this.#warnings.add(warning);
    }
    if (!failure) return;
    const { seat, message } = failure;
    const bot = lineup[seat];
    this.forfeits[bot]++;
    const known = this.#kinds.get(`${bot} ${ending}`);
    if (known) return void known.games++;
    const { name } = plan.bots[bot];
    const command = viewCommand(flags, plan, lineup, result);
    this.#kinds.set(`${bot} ${ending}`, { name, ending, games: 1, seed, message, command });
    const where = flags.hidden ? [name] : [name, `seed ${seed}`];
    if (lineup.length > 1) {
      const other = plan.bots[lineup.find((other) => other !== bot)!].name;
      where.push(`in seat ${seat} against ${other}`);
    }
    printNote(escapeControls(`${where.join(", ")}: ${message}`));
  }

  /** Returns the field that a bot's entry in the JSON report has under `--retries`. */
  slipsJson(bot: number): { slips?: number } {
    return this.plan.retries === undefined ? {} : { slips: this.slips[bot] };
  }

  json(): Record<string, unknown> {
    return {
      ...this.#kinds.size && { failures: [...this.#kinds.values()] },
      ...this.leftOut.length &&
        { leftOut: this.leftOut.map(({ name, error }) => ({ name, error })) },
    };
  }

  lines(): string[] {
    const { bots, retries } = this.plan;
    const slips = retries === undefined
      ? []
      : bots.map(({ name }, bot) => `  ${name}: ${formatCount(this.slips[bot], "slip")}`);
    const forfeits = [...this.#kinds.values()].flatMap((kind) => [
      `  ${kind.name}: ${formatCount(kind.games, "game")} by ${kind.ending}`,
      `    ${kind.games > 1 ? "The first" : "Why"}: ${kind.message}`,
      ...commandLines("    See it: ", kind.command),
    ]);
    if (!retries && this.slips.some((count) => count > 0)) {
      forfeits.push(
        "  With --retries N, a bot is told why an answer was refused, and asked again.",
      );
    }
    const section = (title: string, lines: string[]): string[] =>
      lines.length ? ["", ink("bold", title), ...lines.map(escapeControls)] : [];
    return [
      ...section("Refused answers", slips),
      ...section("Forfeits", forfeits),
      ...section("Left out", this.leftOut.map(({ name, error }) => `  ${name}: ${error}`)),
    ];
  }
}
