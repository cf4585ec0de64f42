// Gives regular expressions the `v` flag in a browser that lacks it, such as Safari 16. wrap-ansi
// and string-width need it. They build some patterns as they run, so a transpiler cannot help, and
// regexpu's Unicode tables are larger than a whole page.

const EMOJI = String.raw`(?:\p{EBase}\p{EMod}|\p{Emoji}\uFE0F\u20E3?|\p{EPres})`;

/**
 * `\p{RGI_Emoji}` as a grammar instead of a list, so it also takes sequences that no font joins.
 */
const RGI_EMOJI = String
  .raw`(?:\p{RI}{2}|\u{1F3F4}[\u{E0020}-\u{E007F}]+|${EMOJI}(?:\u200D${EMOJI})*)`;

/** Rewrites a pattern for the `v` flag as one that matches the same text under the `u` flag. */
export function withoutUnicodeSets(pattern: string): string {
  const tokens = (pattern.match(/\\[pPqu]\{[^}]*\}|\\u\w{4}|\\x\w\w|\\c?.|--|&&|./gsu) ?? [])
    .map((token) => token === "\\p{RGI_Emoji}" ? RGI_EMOJI : token).reverse();
  const take = (token: string): boolean => tokens.at(-1) === token && !!tokens.pop();

  /** Reads one member of a class: a nested class, some strings, a range or a character. */
  function member(): string {
    if (take("[")) return restOfClass();
    const token = tokens.pop();
    if (!token) throw new SyntaxError(`/${pattern}/v has a class with no end`);
    if (token === RGI_EMOJI) return token;
    if (token.startsWith("\\q")) return `(?:${token.slice(3, -1)})`;
    return `[${inClass(token)}${take("-") ? `-${inClass(tokens.pop()!)}` : ""}]`;
  }

  /** Reads a class after its "[". Lookaheads do the work of difference and intersection. */
  function restOfClass(): string {
    const isNegated = take("^");
    const members: string[] = [];
    let conditions = "";
    while (!take("]")) {
      if (take("--")) conditions += `(?!${member()})`;
      else if (take("&&")) conditions += `(?=${member()})`;
      else members.push(member());
    }
    // Plain members share one class, since overlapping alternatives would make a search backtrack.
    const plain = members.filter((one) => one[0] === "[").map((one) => one.slice(1, -1)).join("");
    const choices = [...members.filter((one) => one[0] !== "["), `[${plain}]`];
    const set = `(?:${conditions}(?:${choices.join("|")}))`;
    return isNegated ? `(?:(?!${set})[^])` : set;
  }

  let rewritten = "";
  while (tokens.length) rewritten += take("[") ? restOfClass() : tokens.pop();
  return rewritten;
}

/** Writes a punctuation mark by its code, since the two flags differ on which may be escaped. */
function inClass(token: string): string {
  return token.replace(
    /^\\?([!-/:-@[-^`{-~])$/,
    (_, mark) => `\\x${mark.charCodeAt().toString(16)}`,
  );
}

if (!("unicodeSets" in RegExp.prototype)) {
  const lowered = ([pattern, flags]: [RegExp | string, string?]): [RegExp | string, string?] =>
    flags?.includes("v")
      ? [
        withoutUnicodeSets(pattern instanceof RegExp ? pattern.source : String(pattern)),
        flags.replace("v", "u"),
      ]
      : [pattern, flags];
  globalThis.RegExp = new Proxy(RegExp, {
    apply: (native, _, args) => native(...lowered(args as [string, string?])),
    construct: (native, args, subclass) =>
      Reflect.construct(native, lowered(args as [string, string?]), subclass),
  });
}
