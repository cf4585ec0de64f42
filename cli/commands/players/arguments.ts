import { Argument } from "commander";

export const PLAYER: Argument = new Argument(
  "<player>",
  '"NAME, CITY", or a name that only one player has',
);
