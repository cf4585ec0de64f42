// The flags that make `serve` and `site` their author's own.

import { InvalidArgumentError } from "commander";
import { messageOf } from "../../games/core/errors.ts";
import { readName } from "../../replays/session/names.ts";
import { flag, toggle } from "./declare.ts";

const MAX_TITLE_LENGTH = 100;

function siteTitle(text: string): string {
  try {
    return readName(text, MAX_TITLE_LENGTH);
  } catch (error) {
    throw new InvalidArgumentError(`${messageOf(error).replace(/^i/, "I")}.`);
  }
}

export const SITE_FLAGS = {
  only: toggle("--only", "offer only the games given by --game"),
  title: flag("--title <text>", "the site's name, on every page", siteTitle),
};
