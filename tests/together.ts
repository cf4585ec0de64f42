import { Sandbox } from "./sandbox.ts";

/** Runs cases that mostly wait at the same time, each in a sandbox of its own. */
export async function together<Case>(
  cases: readonly Case[],
  test: (box: Sandbox, given: Case) => Promise<void>,
) {
  const results = await Promise.allSettled(cases.map(async (given) => {
    using box = new Sandbox();
    await test(box, given);
  }));
  for (const result of results) if (result.status === "rejected") throw result.reason;
}
