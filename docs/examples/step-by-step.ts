import { fury, play } from "reprise";

const session = play(fury, { seed: 7, options: { level: "easy" } });
console.log(session.answer("what?")?.refused); // A refusal is not a step.

while (!session.outcome) {
  const { board } = session.view();
  const row = board.findIndex((cells) => cells.includes("~"));
  session.answer(`${"ABCDEFGHIJ"[row]}${board[row].indexOf("~") + 1}`);
}
console.log(session.frame().join("\n"));
console.log(session.outcome);
