import { existsSync } from "node:fs";
import process from "node:process";
import { InputError, messageOf } from "../../../games/core/errors.ts";
import { ink } from "../../../games/core/frame.ts";
import { writeRecording } from "../../../replays/formats/recording.ts";
import { formatCount } from "../../../replays/reports/numbers.ts";
import { escapeControls } from "../../../replays/screen/escape.ts";
import { StorageError } from "../../../replays/session/errors.ts";
import type { Log } from "../../../replays/session/log.ts";
import { replaceFile } from "../../process/files.ts";
import { catchInterrupts } from "../../process/interrupt.ts";
import { print, printError, printJson, printNote } from "../../process/output.ts";
import type { Tested, TestItem, TestSetup } from "./job.ts";
import type { Difference } from "./outcome.ts";
import { describeDifference, describeGroups, describeTotals, type Totals } from "./report.ts";

/** Of the sessions of `--all`, this many are described in full. Tables then sum them all up. */
const MAX_DESCRIBED = 5;
/** Two pictures of 79 columns fit side by side in output that is not a terminal. */
const PIPE_COLUMNS = 170;

/** Takes each test's result in turn: writes its update, prints it and counts it. */
export class Results {
  readonly totals: Totals = {
    tests: 0,
    passed: 0,
    changed: 0,
    resultsChanged: 0,
    misfits: 0,
    crashed: 0,
    updated: 0,
  };
  readonly errors: { test: string; error: string }[] = [];
  readonly #differences: Difference[] = [];
  readonly #storedDifferences: Difference[] = [];
  readonly #skippedFiles: { test: string; reason: string }[] = [];
  /** How many stored sessions of each other game were left out. */
  readonly #skippedGames = new Map<string, number>();
  readonly #columns = process.stdout.isTTY && process.stdout.columns || PIPE_COLUMNS;
  #recordings = 0;
  #hasWriteFailed = false;

  constructor(readonly flags: TestSetup) {}

  get exitCode(): number {
    if (this.#hasWriteFailed) return 3;
    return this.#differences.some(({ updated }) => !updated) ? 1 : this.errors.length ? 2 : 0;
  }

  async add(item: TestItem, tested: Tested): Promise<void> {
    const { difference, update, error, skipped } = tested;
    const test = "file" in item ? item.file : "name" in item ? item.name : item.id;
    if (skipped !== undefined) {
      if ("file" in item) this.#skippedFiles.push({ test, reason: skipped });
      else this.#skippedGames.set(skipped, (this.#skippedGames.get(skipped) ?? 0) + 1);
      return;
    }
    if (tested.isRecording) this.#recordings++;
    const updated = update !== undefined && await this.#write(test, update);
    if (difference) this.#addDifference({ ...difference, updated }, "db" in item);
    else if (error === undefined) {
      this.totals.tests++;
      this.totals.passed++;
      if (updated) this.#print(`${ink("green", "UPDATED")} ${escapeControls(test)}`);
    }
    if (error !== undefined) this.#addError(test, error);
  }

  async #write(path: string, update: string | Log): Promise<boolean> {
    // A signal must not leave the temporary file behind.
    catchInterrupts();
    try {
      if (!existsSync(path) || !Deno.statSync(path).isFile) {
        throw new StorageError(`cannot write ${path}: it is not a regular file`);
      }
      await replaceFile(path, typeof update === "string" ? [update] : writeRecording(update));
      this.totals.updated++;
      return true;
    } catch (error) {
      if (!(error instanceof StorageError || error instanceof InputError)) throw error;
      this.#hasWriteFailed = true;
      this.#addError(path, messageOf(error));
      return false;
    }
  }

  #addError(test: string, error: string): void {
    this.errors.push({ test, error });
    printError(error);
  }

  #addDifference(found: Difference, isStored: boolean): void {
    const { totals } = this;
    totals.tests++;
    totals[found.crash ? "crashed" : "changed"]++;
    if (found.resultChanged) totals.resultsChanged++;
    if (found.misfit && !found.crash) totals.misfits++;
    this.#differences.push(found);
    if (isStored && this.#storedDifferences.push(found) > MAX_DESCRIBED) return;
    this.#print(...describeDifference(found, this.#columns));
  }

  #print(...lines: string[]): void {
    if (!this.flags.json) print(...lines);
  }

  /** Says what was left out. */
  printNotes(): void {
    for (const { test, reason } of this.#skippedFiles) {
      printNote(escapeControls(`Skipped ${test}: ${reason}.`));
    }
    for (const [game, count] of this.#skippedGames) {
      const sessions = formatCount(count, "stored session");
      printNote(escapeControls(`Skipped ${sessions} of ${game}, which --game does not name.`));
    }
    if (this.flags.pictures && this.#recordings) {
      printNote(
        "A recording keeps no pictures. To make a script of one: " +
          "reprise export NAME.jsonl --output NAME.txt",
      );
    }
  }

  printSummary(completed: boolean): void {
    const { totals, errors, flags } = this;
    if (flags.json) {
      const skipped = this.#skippedFiles;
      return printJson({ ...totals, differences: this.#differences, errors, skipped });
    }
    const stored = this.#storedDifferences;
    if (stored.length > MAX_DESCRIBED) {
      print(
        `And ${formatCount(stored.length - MAX_DESCRIBED, "more stored session")}. ` +
          "`reprise test ID` describes one, and --json lists them all.",
        "",
        ...describeGroups(stored, this.#columns),
      );
    }
    if (totals.tests > 0) print(describeTotals(totals, errors.length, completed));
    const files = this.#differences.filter(({ test, updated }) => !updated && existsSync(test));
    if (!flags.update && files.some(({ misfit, crash }) => !misfit && !crash)) {
      printNote("If a change is meant, --update accepts it.");
    }
    if (flags.update && files.some(({ crash }) => crash)) {
      printNote("A test that crashes is not updated. Fix the game first.");
    }
    if (files.some(({ misfit }) => misfit)) {
      printNote(
        "A test with an answer that no longer fits is never updated. Edit a script's answer; " +
          "`reprise resume FILE` plays on from the part of a recording that still holds.",
      );
    }
  }
}
