import { existsSync } from "node:fs";
import { normalize } from "node:path";
import { Argument } from "commander";
import { InputError } from "../../games/core/errors.ts";
import {
  type CommandDefinition,
  defineCommand,
  type FlagValues,
  toggle,
} from "../flags/declare.ts";
import { SESSION_FLAGS } from "../flags/shared.ts";
import { storedItems } from "../lookup/session-items.ts";
import { isFolder } from "../process/files.ts";
import { enableGracefulStop, LongTask, runUntilStopped } from "../process/long-task.ts";
import { printNote } from "../process/output.ts";
import { jobsFlag, Pool } from "../process/pool.ts";
import { testFilesIn } from "./test/files.ts";
import { job, type TestItem } from "./test/job.ts";
import { Results } from "./test/results.ts";

const FLAGS = {
  update: toggle("-u, --update", "accept what has changed, and rewrite those files"),
  pictures: toggle("--pictures", "with --update, add pictures to the scripts that keep none"),
  all: toggle("--all", "the stored sessions too; with --game, only that game's"),
  jobs: jobsFlag,
  ...SESSION_FLAGS,
};
type Flags = FlagValues<typeof FLAGS>;

export const command: CommandDefinition = defineCommand({
  arguments: [new Argument("[paths...]", "recordings, scripts, folders of them, ids or `last`")],
  flags: FLAGS,
  run,
});

async function run(flags: Flags, ...paths: string[]): Promise<void> {
  if (paths.length === 0 && !flags.all) {
    throw new InputError("name the tests, as in `reprise test tests`, or give --all");
  }
  if (flags.pictures && !flags.update) throw new InputError("--pictures needs --update");
  const items = itemsOf(paths);
  if (flags.update && (flags.all || items.some((item) => "name" in item))) {
    throw new InputError(
      "--update rewrites files, and never a stored session. To make one a test: " +
        "reprise export last --output tests/NAME.txt",
    );
  }
  const stored = flags.all ? await storedItems(flags) : undefined;
  const all = [...items, ...stored?.sessions ?? []];
  using pool = await Pool.open(job, flags, flags.jobs);
  const results = new Results(flags);
  enableGracefulStop(flags);
  const completed = await runUntilStopped(async () => {
    using task = new LongTask(all.length, "tests");
    for await (const [item, tested] of pool.map(all, task)) {
      await results.add(item, tested);
      task.done++;
    }
  });
  results.printNotes();
  if (!completed) printNote("Stopped early, so the rest was not tested.");
  else if (results.totals.tests + results.errors.length === 0) {
    throw noTests([...paths, ...stored ? [stored.path] : []].join(", "));
  }
  results.printSummary(completed);
  Deno.exitCode = results.exitCode;
}

function noTests(place: string): InputError {
  return new InputError(
    `there is no test in ${place}. A test is a recording (.jsonl) or a script (.txt), as from ` +
      "`reprise export last --output tests/NAME.txt`",
  );
}

/** Returns the tests that the arguments name, each once. Throws if a folder has none. */
function itemsOf(paths: string[]): TestItem[] {
  const items = new Map<string, TestItem>();
  for (const path of paths) {
    if (isFolder(path)) {
      const files = testFilesIn(path);
      if (files.length === 0) throw noTests(path);
      for (const file of files) if (!items.has(file)) items.set(file, { file, isNamed: false });
    } else if (/^(last|[0-9a-f-]+)$/i.test(path) && !existsSync(path)) {
      items.set(path, { name: path });
    } else items.set(normalize(path), { file: path, isNamed: true });
  }
  return [...items.values()];
}
