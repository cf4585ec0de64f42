import { readSwitch, withDefaults } from "../core/options.ts";

/**
 * An option that is off is left out, as it is in the sessions that were stored before it existed.
 */
export function readOptions(given: unknown): { hard_hunting?: boolean } {
  const { hard_hunting } = withDefaults(given, { hard_hunting: false });
  return readSwitch("hard_hunting", hard_hunting) ? { hard_hunting: true } : {};
}
