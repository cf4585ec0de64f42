import { stringWidth } from "../core/deferred.ts";

/** Shortens `text` to at most `width` columns, ending in an ellipsis if it was cut. */
function truncate(text: string, width: number): string {
  if (stringWidth.default(text) <= width) return text;
  const characters = [...text].slice(0, width);
  while (stringWidth.default(characters.join("")) >= width) characters.pop();
  return `${characters.join("").trimEnd()}…`;
}

/**
 * Returns what a spectator's frame calls a seat, in at most `width` columns: its player's name, or
 * its number if there are no names or they would look alike.
 */
export function seatLabel(names: readonly string[] | undefined, seat: number, width = 20): string {
  const labels = names?.map((name) => truncate(name, width));
  return labels && labels[0] !== labels[1] ? labels[seat] : `Seat ${seat}`;
}
