/**
 * Returns JSON that is also safe to print to a terminal. `JSON.stringify` alone leaves DEL, C1 and
 * bidirectional controls unescaped.
 */
export function toJson(value: unknown, indent?: number): string {
  return JSON.stringify(value, undefined, indent).replace(
    /[\x7f-\x9f\u2028-\u202e\u2066-\u2069]/g,
    (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}
