import { InputError, quote } from "../errors.ts";
import { withDefaults } from "../options.ts";

/** An option that is off is left out, as it is in the sessions that were stored before it existed. */
export function readOptions(given: unknown): { hard_hunting?: boolean } {
  const { hard_hunting } = withDefaults(given, { hard_hunting: false });
  return readSwitch("hard_hunting", hard_hunting) ? { hard_hunting: true } : {};
}

function readSwitch(key: string, given: unknown): boolean {
  const word = typeof given === "object" ? "" : String(given).trim().toLowerCase();
  if (["true", "yes", "on"].includes(word)) return true;
  if (["false", "no", "off"].includes(word)) return false;
  throw new InputError(`${key} must be true or false, not ${quote(given)}.`);
}
