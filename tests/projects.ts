// Games and checks that the tests of authors' projects share.

import assert from "node:assert/strict";
import type { Sandbox } from "./sandbox.ts";

/**
 * Returns the source of a game of one answer, whose score is the expression `score`. The answer
 * `boom` throws on the source's line 7, if `imports` is one line.
 */
export function oneAnswerGame(imports: string, score: string, fields = 'id: "one", rules: 1') {
  return `${imports}
import { type Ask, fromGenerator, type GameDefinition } from "reprise";
interface View { done: boolean }

function* play() {
  const ask: Ask = { id: "go", prompt: "Go?", kind: "text", candidates: ["go"] };
  const answer: string = yield ask; if (answer === "boom") throw new Error("bang");
  return { ending: "done", score: ${score} };
}
const game: GameDefinition<unknown, View> = {
  ${fields},
  start: () => fromGenerator(play(), { view: () => ({ done: false }), checkpoint: () => ({}) }),
  render: () => ["A game"],
};
export default game;
`;
}

/** Runs `reprise new`, moves the project, and requires its tasks to succeed there. */
export async function useNewProject(box: Sandbox, reprise: string[], env = {}) {
  const succeed = async (...command: string[]) => {
    const { code, stdout, stderr } = await box.exec(command, { env, deadlineMs: 600_000 });
    assert.equal(code, 0, `${command.join(" ")}\n${stdout}${stderr}`);
    return stdout;
  };
  await succeed(...reprise, "new", "Robot run");
  Deno.mkdirSync(box.path("far/away"), { recursive: true });
  Deno.renameSync(box.path("Robot run"), box.path("far/away/it's here"));
  const task = (...args: string[]) =>
    succeed("deno", "task", "--config", "far/away/it's here/deno.json", ...args);
  assert.match(await task("check", "--steps", "300"), /no fault .* of robot-run/);
  assert.match(await task("test"), /1 test passed/);
  assert.match(await task("bot", "--jobs", "1"), /won: \d+/);
}
