// Formatting times for people to read.

import type { Challenge } from "../store/club/challenges.ts";

/** Formats a local date and time to the minute, such as `2030-05-17 16:00`. */
export function localTime(ms: number): string {
  const local = new Date(ms - new Date(ms).getTimezoneOffset() * 60_000);
  return local.toJSON()?.slice(0, 16).replace("T", " ") ?? "?";
}

/** Names the local zone by its offset at the time `ms`: `UTC`, `UTC+1` or `UTC-3:30`. */
export function zoneAt(ms: number): string {
  const offset = -Math.round(new Date(ms).getTimezoneOffset());
  if (!offset) return "UTC";
  const hours = Math.floor(Math.abs(offset) / 60);
  const minutes = Math.abs(offset) % 60;
  return `UTC${offset < 0 ? "-" : "+"}${hours}${
    minutes ? `:${`${minutes}`.padStart(2, "0")}` : ""
  }`;
}

/** Formats a time with its weekday and zone: `Fri 2030-05-17 16:00 (Europe/London, UTC+01:00)`. */
export function zonedTime(ms: number): string {
  const format = new Intl.DateTimeFormat("en", { weekday: "short", timeZoneName: "longOffset" });
  const part = (type: string): string =>
    format.formatToParts(ms).find((part) => part.type === type)!.value;
  const { timeZone } = format.resolvedOptions();
  const offset = part("timeZoneName").replace("GMT", "UTC").replace("+00:00", "");
  const zone = [...new Set([timeZone ?? offset, offset])].join(", ");
  return `${part("weekday")} ${localTime(ms)} (${zone})`;
}

/** Describes a challenge's deadline, such as `Week 1 closes on Fri 2030-05-17 16:00 (UTC).` */
export function describeDeadline({ name, open, closesMs }: Challenge): string {
  if (closesMs === null) return `${name} is open until it is closed by hand.`;
  return `${name} ${open ? "closes" : "closed"} on ${zonedTime(closesMs)}.`;
}
