import { type CommandDefinition, defineGroup } from "../flags/declare.ts";
import { command as add } from "./players/add.ts";
import { command as list } from "./players/list.ts";
import { command as password } from "./players/password.ts";
import { command as remove } from "./players/remove.ts";
import { command as rename } from "./players/rename.ts";

export const command: CommandDefinition = defineGroup(
  ["list", "List the registered players", list],
  ["add", "Register players, with passwords to hand out", add],
  ["rename", "Rename a player everywhere, or merge two", rename],
  ["password", "Give a player a new password, and end their logins", password],
  ["remove", "Erase a player and their sessions", remove],
);
