// What the environment says that the terminal can show.

/** Whether the terminal knows no escape codes, as in an editor's shell window. */
export function isDumb(): boolean {
  return Deno.env.get("TERM") === "dumb";
}

/** Many systems set no locale at all, and their terminals do read UTF-8. */
function readsUtf8(): boolean {
  const locale = Deno.env.get("LC_ALL") || Deno.env.get("LC_CTYPE") || Deno.env.get("LANG");
  return !locale || /utf-?8/i.test(locale);
}

/** For each ASCII character, those that it stands in for. The first that matches counts. */
const STAND_INS: [string, RegExp][] = [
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

/** Where the locale is not UTF-8, lines and blocks are redrawn in ASCII, cell for cell. */
export function drawable(text: string): string {
  if (!/[^\0-\x7f]/.test(text) || readsUtf8()) return text;
  return STAND_INS.reduce((text, [plain, drawn]) => text.replace(drawn, plain), text);
}
