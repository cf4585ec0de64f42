import tab from "@bomb.sh/tab/commander";
import type { Command } from "commander";
import { GAMES } from "../../games/catalog.ts";
import { print } from "../process/output.ts";

/** Adds `complete`, which prints a shell's completion script and answers that script's requests. */
export function addCompletion(program: Command): void {
  const completer = tab(program);
  for (const command of completer.commands.values()) {
    const game = command.arguments.get("game");
    if (game) game.handler = (offer) => GAMES.forEach(({ id }) => offer(id, ""));
  }
  // The library always disables file name completion, but most of these commands take files.
  Object.defineProperty(completer, "directive", { get: () => 0, set: () => {} });
  program.hook("postAction", () => {
    if (program.args[1] === "bash") print(`compopt -o default ${program.name()}`);
  });
}
