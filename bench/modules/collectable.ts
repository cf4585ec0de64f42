// Runs a bundle so that its memory can be freed. A JavaScript engine keeps every module that it has
// imported, so a bundle that is loaded at each save is run as a function instead.

import { compileFunction } from "node:vm";

const IMPORT = /^(import (?:[^"]+? from )?".+";)$/m;
/** Matches each name that an import declares. */
const IMPORTED_NAME = /[^\s,{}]+(?=\s*(,|\}|from "))/g;
const EXPORTS = /^export \{([^}]*)\};$/m;
/** Matches the syntax that only a real module can have, once the two above are gone. */
const MODULE_SYNTAX = /^export |\bimport\s*[.(]/m;

/** Returns the exports of a new copy of the bundle that `writeBundle` wrote at `url`. */
export async function runBundle(url: string): Promise<Record<string, unknown>> {
  const code = Deno.readTextFileSync(new URL(url));
  // The parts at odd indexes are the imports. Blanking a part keeps the rest on their lines.
  const parts = code.split(IMPORT);
  const keep = (parity: number): string =>
    parts.map((part, index) => index % 2 === parity ? part : part.replace(/[^\n]+/g, "")).join("");
  const body = keep(0)
    .replace(
      EXPORTS,
      (_, list: string) => `return {${list.replace(/(\S+) as (\w+)/g, "$2: $1")}};`,
    );
  if (MODULE_SYNTAX.test(body)) return await import(url);

  // A small real module does the imports. It also tells Deno of the source map, which Deno then
  // applies to any code that has that module's URL as its name.
  const head = keep(1);
  const names = head.replace(/".+"/g, '""').match(IMPORTED_NAME) ?? [];
  const headUrl = url.replace(/\.mjs$/, ".head.mjs");
  const mapComment = code.slice(code.lastIndexOf("//# sourceMappingURL="));
  Deno.writeTextFileSync(new URL(headUrl), `${head}export default [${names}];\n${mapComment}`);
  const values: unknown[] = (await import(headUrl)).default;
  const source = `"use strict"; return (async () => { ${body}\n})();`;
  // V8 keeps code in its compilation cache, unless it has a context extension. An extension slows
  // the use of globals, so the common ones are passed in.
  const scope = {
    ...{ Array, JSON, Map, Math, Number, Object, Set, String },
    ...Object.fromEntries(names.map((name, index) => [name, values[index]])),
  };
  const options = { filename: headUrl, contextExtensions: [{}] };
  return { ...await compileFunction(source, Object.keys(scope), options)(...Object.values(scope)) };
}
