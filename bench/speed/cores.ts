// The part `cores` of scale.ts: `verify --all` and `import` with two jobs against one.

import { join } from "node:path";
import { durationOf, folder, report, repriseAsync } from "./measure.ts";
import { buildSchool, type SchoolSize, TENTH } from "./school.ts";

/** It has no copies, which an import would mark as duplicates, and no flight that one job gets. */
const SIZE: SchoolSize = { ...TENTH, sessions: 50_000, matches: 5000, copies: 1, longFlight: 0 };
const ROUNDS = 3;

/** Throws unless every run prints the same. */
async function compareJobs(name: string, words: () => string[]): Promise<void> {
  const outputs = new Set<string>();
  const times: number[][] = [[], []];
  for (let round = 0; round < ROUNDS; round++) {
    for (const jobs of [1, 2]) {
      const args = [...words(), "--jobs", String(jobs)];
      times[jobs - 1].push(await durationOf(async () => outputs.add(await repriseAsync(...args))));
    }
  }
  if (outputs.size > 1) throw new Error(`${name}'s output varies:\n${[...outputs].join("\n")}`);
  report(`${name}, 1 job : 2 jobs`, "ms", times[0], times[1]);
}

export async function cores(size = SIZE): Promise<void> {
  const db = join(folder, "cores.db");
  await buildSchool(db, size);
  await compareJobs("verify --all", () => ["verify", "--all", "--db", db]);
  await compareJobs("import", () => ["import", db, "--db", `${crypto.randomUUID()}.db`]);
}
