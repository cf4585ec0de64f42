// Detects what the terminal can display, from environment variables.

/** Returns whether the terminal supports no escape codes, as in an editor's shell window. */
export function isDumb(): boolean {
  return Deno.env.get("TERM") === "dumb";
}

/** Assumes UTF-8 if no locale is set, since many systems with UTF-8 terminals set none. */
export function supportsUtf8(): boolean {
  const locale = Deno.env.get("LC_ALL") || Deno.env.get("LC_CTYPE") || Deno.env.get("LANG");
  return !locale || /utf-?8/i.test(locale);
}

/** Each ASCII character, with the characters that it replaces. The first match wins. */
const ASCII_FALLBACKS: [string, RegExp][] = [
  ["-", /─/g],
  ["=", /[━═]/g],
  ["|", /[│┃║╡╞]/g],
  ["+", /[†\u2500-\u257f]/g],
  [".", /[·…░]/g],
  ["#", /[\u2580-\u259f]/g],
  ["@", /●/g],
  ["<", /←/g],
  [">", /→/g],
  ["?", /�/g],
];

/** If the locale is not UTF-8, replaces lines, blocks and symbols with ASCII of the same width. */
export function withAsciiFallback(text: string): string {
  if (!/[^\0-\x7f]/.test(text) || supportsUtf8()) return text;
  return ASCII_FALLBACKS.reduce((text, [ascii, pattern]) => text.replace(pattern, ascii), text);
}
