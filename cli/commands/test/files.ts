// Finds the tests under a path, and tells recordings, scripts and other files apart.

import { InputError } from "../../../games/core/errors.ts";
import { lines, megabytes } from "../../../replays/formats/lines.ts";
import { isDirective } from "../../../replays/formats/script.ts";
import { fileBytes } from "../../process/file-bytes.ts";
import { filesIn, isFolder } from "../../process/files.ts";

const RECORDING_NAME = /\.jsonl$/i;

/**
 * Returns the files under `folder` whose names are those of tests. Packages' files are left out.
 */
export function testFilesIn(folder: string): string[] {
  return filesIn(folder, /^(?!(.*[\\/])?node_modules[\\/]).*\.(jsonl|txt|script)$/is)
    .filter((path) => !isFolder(path));
}

/** Why a file is no test. A folder may hold such files, but they cannot be named. */
export class NotATest extends InputError {}

/**
 * Returns the kind of test that a file holds, by its content. Throws {@link NotATest} only if it is
 * plainly something else, so that a damaged test is an error and not a stray file.
 */
export async function kindOfFile(path: string): Promise<"recording" | "script"> {
  // A pipe can be read only once.
  if (!Deno.statSync(path).isFile) return "recording";
  if (/\.(db|sqlite3?)$/i.test(path)) {
    throw new NotATest(`it is a database; give --all --db ${path} to test its sessions`);
  }
  let isFirst = true;
  for await (const line of lines(path, fileBytes(path), Infinity, megabytes(4))) {
    if (!line.trim()) continue;
    if (isDirective(line)) return "script";
    if (isFirst && (RECORDING_NAME.test(path) || line.includes('"reprise-recording"'))) {
      if (isOtherJson(line)) throw new NotATest("it is JSON, but not a recording");
      if (!/^\s*#/.test(line)) return "recording";
    }
    isFirst = false;
  }
  if (RECORDING_NAME.test(path)) return "recording";
  throw new NotATest("it is no recording, and has no @ line such as @seed, as a script needs");
}

function isOtherJson(line: string): boolean {
  try {
    const data = Object(JSON.parse(line.trim()));
    return !("seed" in data && "format" in data) && !("draw" in data) && !("checkpoint" in data);
  } catch {
    return false;
  }
}
