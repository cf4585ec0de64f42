// `export --format svg`. An image is made to be published, so it keeps the secrets that a page
// does.

import { InputError } from "../../games/core/errors.ts";
import type { Game } from "../../games/core/game.ts";
import { writeSvg } from "../../replays/formats/svg.ts";
import { formatNumber } from "../../replays/reports/numbers.ts";
import { type Log, shortId } from "../../replays/session/log.ts";
import type { Database } from "../../replays/store/db/database.ts";
import { printNote } from "../process/output.ts";
import { visibilityOf } from "../web/secrets.ts";

export function svgOf(db: Database, game: Game, log: Log, side: number | undefined): string {
  const visibility = visibilityOf(db, game, log);
  if (visibility.kind === "hidden") {
    throw new InputError(`session ${shortId(log.id)} cannot be an image yet. ${visibility.reason}`);
  }
  const hidesAnswers = visibility.kind === "sealed" && log.seats !== undefined;
  if (hidesAnswers && side !== undefined) {
    throw new InputError("a seat's side is secret until the match ends; leave out --seat");
  }
  const { text, lastStep } = writeSvg(game, log, { side, hidesAnswers });
  if (lastStep < log.steps) {
    printNote(
      `The image shows the first ${formatNumber(lastStep)} of ${formatNumber(log.steps)} steps. ` +
        "A cast or a page can hold them all.",
    );
  }
  return text;
}
