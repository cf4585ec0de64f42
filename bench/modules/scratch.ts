// Temporary files that last as long as the process.

import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";

let folder: string | undefined;
let count = 0;

/** Returns the path for a new temporary file or folder, whose name ends with `name`. */
export function scratchPath(name: string): string {
  if (!folder || !existsSync(folder)) {
    const made = folder = Deno.realPathSync(Deno.makeTempDirSync({ prefix: "reprise-modules-" }));
    addEventListener("unload", () => rmSync(made, { recursive: true, force: true }));
  }
  return join(folder, `${++count}-${name}`);
}

/** Writes a new temporary file, and returns its path. */
export function writeScratch(name: string, text: string): string {
  const path = scratchPath(name);
  Deno.writeTextFileSync(path, text);
  return path;
}
