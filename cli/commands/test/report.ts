// Puts the results of `test` into words.

import { quote } from "../../../games/core/errors.ts";
import { ink } from "../../../games/core/frame.ts";
import type { PictureChange } from "../../../replays/play/rerun-script.ts";
import { formatCount, formatNumber } from "../../../replays/reports/numbers.ts";
import { widthOf } from "../../../replays/screen/cells.ts";
import { escapeControls } from "../../../replays/screen/escape.ts";
import { shortId } from "../../../replays/session/log.ts";
import { changeText, misfitText } from "../../../replays/session/rerun.ts";
import { table } from "../../terminal/table.ts";
import type { Difference } from "./outcome.ts";

/** Later pictures usually differ for the same reason as the first. `--json` has them all. */
const MAX_PICTURES = 3;
const MAX_GROUPS = 15;

/** Returns the lines about one test. A changed picture is laid out to fit in `columns`. */
export function describeDifference(found: Difference, columns: number): string[] {
  const { test, changes, misfit, crash, oldResult, newResult, pictures, unplayed } = found;
  const lines = changes.map((change) => `Step ${found.changesStep}: ${changeText(change)}.`);
  if (misfit) lines.push(`${misfit.line ? `Line ${misfit.line}: ` : ""}${misfitText(misfit)}`);
  if (crash) {
    const answer = crash.answer === null ? "" : `, on the answer ${quote(crash.answer)}`;
    const message = `The game crashes at step ${crash.step}${answer}: ${crash.message}`;
    lines.push(...message.split("\n"), ...crash.stack.map((frame) => `  ${frame}`));
  }
  if (unplayed) {
    const left = `${formatCount(unplayed, "answer")} left over`;
    const fate = found.updated && oldResult ? ", which the recording no longer holds" : "";
    lines.push(`The game ends at step ${found.steps}, with ${left}${fate}.`);
  }
  if (newResult) {
    const change = !found.resultChanged
      ? "is still"
      : oldResult
      ? `was ${oldResult}; now it is`
      : "is now";
    lines.push(`The result ${change} ${newResult}.`);
  }
  const body = lines.map(escapeControls);
  for (const picture of pictures.slice(0, MAX_PICTURES)) {
    body.push(...describePicture(picture, columns - 2));
  }
  if (pictures.length > MAX_PICTURES) {
    body.push(`And ${formatCount(pictures.length - MAX_PICTURES, "more picture")}.`);
  }
  const heading = found.updated
    ? ink("green", "UPDATED")
    : ink("red", crash ? "CRASHED" : "CHANGED");
  return [`${heading} ${escapeControls(test)}`, ...body.map((line) => `  ${line}`.trimEnd()), ""];
}

/** Shows the old picture beside the new. If there is no room, each old row is above its new one. */
function describePicture({ line, step, old, new: now }: PictureChange, columns: number): string[] {
  const place = `Line ${line}: the picture at step ${step}`;
  if (old.length === 0) return [`${place} is new:`, ...now.map((row) => `  ${row}`)];
  const rows = Array.from({ length: Math.max(old.length, now.length) }, (_, i) => [old[i], now[i]]);
  const [left, right] = [old, now].map((side) => Math.max(3, ...side.map(widthOf)));
  if (left + right + 5 > columns) {
    const marked = rows.flatMap(([a, b]) =>
      a === b ? `  ${a}` : [
        ...a === undefined ? [] : [ink("red", `- ${a}`)],
        ...b === undefined ? [] : [ink("green", `+ ${b}`)],
      ]
    );
    return [`${place} has changed (- old, + new):`, ...marked];
  }
  const beside = (a = "", b = ""): string => `${a}${" ".repeat(left - widthOf(a))} | ${b}`;
  return [
    `${place} has changed:`,
    ink("bold", `  ${beside("Old", "New")}`),
    ...rows.map(([a, b]) => a === b ? `  ${beside(a, b)}` : ink("yellow", `* ${beside(a, b)}`)),
  ];
}

/** Sums up many stored sessions in two tables: by first difference, and by change of result. */
export function describeGroups(all: Difference[], columns: number): string[] {
  const groupTable = (heading: string, some: Difference[], nameOf: typeof causeOf): string[] => {
    const groups = [...Map.groupBy(some, (found) => `${found.game}: ${nameOf(found)}`)]
      .sort(([, a], [, b]) => b.length - a.length);
    if (groups.length === 0) return [];
    const rows = groups.slice(0, MAX_GROUPS).map(([name, group]) => {
      const shortest = group.reduce((a, b) => b.step < a.step ? b : a);
      return [name, formatNumber(group.length), `${shortId(shortest.test)}, step ${shortest.step}`];
    });
    const rest = groups.slice(MAX_GROUPS).flatMap(([, group]) => group).length;
    if (rest) rows.push(["Others", formatNumber(rest), ""]);
    return [...table([heading, ">Games", "For example"], rows, columns), ""];
  };
  return [
    ...groupTable("First difference", all, causeOf),
    ...groupTable("Result", all, effectOf),
  ];
}

function causeOf({ changes, misfit }: Difference): string {
  return changes[0]?.field ?? (misfit ? "an answer" : "a crash");
}

function effectOf(found: Difference): string {
  const { crash, misfit, oldResult, newResult, scoreChange } = found;
  if (crash) return `crashes ${crash.stack[0] ?? `with ${quote(crash.message)}`}`;
  if (misfit) return misfit.step ? "an answer no longer fits" : "the options no longer fit";
  if (!found.resultChanged) return "the same";
  const [before, after] = [oldResult!, newResult!].map((text) =>
    text.replace(/, scores? [^,]*$/, "")
  );
  if (before !== after) return `was ${before}, now ${after}`;
  return scoreChange ? `a ${scoreChange > 0 ? "higher" : "lower"} score` : "other scores";
}

export interface Totals {
  tests: number;
  passed: number;
  /** The tests that differ without crashing. The next two are among them. */
  changed: number;
  resultsChanged: number;
  misfits: number;
  crashed: number;
  updated: number;
}

export function describeTotals(totals: Totals, errors: number, completed: boolean): string {
  const { tests, passed, changed, resultsChanged, misfits, crashed, updated } = totals;
  const count = (number: number, text: string): string => `${formatNumber(number)} ${text}`;
  const written = updated ? ` Updated ${formatCount(updated, "file")}.` : "";
  if (completed && passed === tests && errors === 0) {
    return `${ink("green", "OK")}: ${formatCount(tests, "test")} passed.${written}`;
  }
  const parts = [
    count(passed, "passed"),
    count(changed, "changed"),
    ...changed
      ? [count(resultsChanged, `changed ${resultsChanged === 1 ? "its" : "their"} result`)]
      : [],
    ...misfits ? [count(misfits, `no longer ${misfits === 1 ? "fits" : "fit"}`)] : [],
    ...crashed ? [count(crashed, "crashed")] : [],
    ...errors ? [formatCount(errors, "error")] : [],
  ];
  return `${formatCount(tests, "test")}: ${parts.join(", ")}.${written}`;
}
