// Decides which module a bot file's sandbox imports: the file itself, or a bundle of it.

import { relative, resolve, sep } from "node:path";
import { pathToFileURL } from "node:url";
import { messageOf } from "../../games/core/errors.ts";
import { writeBundle } from "../modules/bundle-file.ts";
import { bundleModule } from "../modules/bundler.ts";
import { isBundled } from "../modules/import.ts";
import { PACKAGE_FOLDER } from "../modules/project.ts";
import { writeScratch } from "../modules/scratch.ts";

export const SOURCE_FILE = /\.[cm]?[jt]sx?$/i;

/**
 * Returns the URL to import for the bot file at `path`, which has the permissions in `allow`. If
 * the bot cannot be bundled, the module at that URL throws the reason. Then it fails as any other
 * broken bot does, and does not stop a tournament. If `only` is given, a bundle may hold nothing
 * but packages and the files in those paths.
 */
export function botUrl(path: string, allow: readonly string[], only?: string[]): string {
  if (!isBundled(path)) return pathToFileURL(path).href;
  try {
    const bundle = bundleModule(path, { untrusted: !allow.includes("all") });
    // The bundler has reprise's permissions, so it may have read what the bot may not.
    const denied = bundle.files.map((file) => Deno.realPathSync(file))
      .filter((file) => !PACKAGE_FOLDER.test(file))
      .find((file) =>
        only
          ? !only.some((path) => isIn(file, Deno.realPathSync(path)))
          : !SOURCE_FILE.test(file) && !mayRead(file, allow)
      );
    if (denied) throw new Error(`Requires read access to "${relative(".", denied)}"`);
    return writeBundle(bundle);
  } catch (error) {
    const code = `throw new Error(${JSON.stringify(messageOf(error))});`;
    return pathToFileURL(writeScratch("broken.mjs", code)).href;
  }
}

function mayRead(file: string, allow: readonly string[]): boolean {
  if (allow.includes("read") || allow.includes("all")) return true;
  return allow.flatMap((grant) => /^read=(.+)/.exec(grant)?.[1].split(",") ?? [])
    .some((granted) => isIn(file, resolve(granted)));
}

function isIn(file: string, path: string): boolean {
  return (file + sep).startsWith(path + sep);
}
