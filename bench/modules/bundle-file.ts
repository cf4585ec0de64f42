// Writes a bundle as a file that behaves like the author's own files: its stacks name them, and
// `import.meta` describes them.

import { SourceMap, type SourceMapPayload } from "node:module";
import { basename, dirname } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import type { Bundle } from "./bundler.ts";
import { writeScratch } from "./scratch.ts";

/** Matches the expressions by which code finds the files beside its own. */
const OWN_LOCATION = /(?<![\w$.])(import\.meta|__dirname|__filename)\b/g;

/** Writes `bundle` to a temporary file, and returns that file's URL. */
export function writeBundle(bundle: Bundle): string {
  const { code, declarations } = keepLocations(bundle);
  // The declarations take one line, which the semicolon adds to the source map.
  const map = { ...bundle.map, mappings: `;${bundle.map.mappings}` };
  const mapFile = writeScratch("bundle.js.map", JSON.stringify(map));
  const text = `${declarations}\n${code}//# sourceMappingURL=${basename(mapFile)}\n`;
  return pathToFileURL(writeScratch("bundle.mjs", text)).href;
}

/**
 * Replaces each of {@link OWN_LOCATION} with a variable that has its value for the original file.
 * The variable's name is as long as what it replaces, so that the source map still holds.
 */
function keepLocations({ code, map }: Bundle): { code: string; declarations: string } {
  if (code.search(OWN_LOCATION) < 0) return { code, declarations: "" };
  const sourceMap = new SourceMap(map as SourceMapPayload);
  const declarations = new Set<string>();
  const lines = code.split("\n").map((text, line) =>
    text.replace(OWN_LOCATION, (word, _, column: number) => {
      const entry = sourceMap.findEntry(line, column);
      // The map has no entry for a word inside a string.
      const isCode = "originalSource" in entry && entry.generatedLine === line &&
        entry.generatedColumn === column;
      if (!isCode || !entry.originalSource.startsWith("file:")) return word;
      const name = `$at${map.sources.indexOf(entry.originalSource)}`.padEnd(word.length, "_");
      declarations.add(`var ${name} = ${valueOf(word, entry.originalSource)};`);
      return name;
    })
  );
  return { code: lines.join("\n"), declarations: [...declarations].join(" ") };
}

/** Returns the source of the value that `word` has in the file at `url`. */
function valueOf(word: string, url: string): string {
  const filename = fileURLToPath(url);
  if (word === "__filename") return JSON.stringify(filename);
  if (word === "__dirname") return JSON.stringify(dirname(filename));
  const fields = JSON.stringify({ url, filename, dirname: dirname(filename), main: false });
  const resolve = String.raw`(to) =>
    /^\.{0,2}\//.test(to) ? new URL(to, ${JSON.stringify(url)}).href : import.meta.resolve(to)`;
  return `{ ...${fields}, resolve: ${resolve.replace(/\n +/, " ")} }`;
}
