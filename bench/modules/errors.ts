// Reports why a user's module cannot be loaded, and where in the author's files.

import { relative } from "node:path";
import { fileURLToPath } from "node:url";
import { stripVTControlCharacters } from "node:util";
import { InputError, messageOf } from "../../games/core/errors.ts";
import { isAuthorsFile } from "./project.ts";

/** A position in a source file. The path is absolute, and lines and columns count from 1. */
export interface SourcePosition {
  file: string;
  line: number;
  column: number;
}

/** A module has a syntax error, imports something that is missing, or throws as it loads. */
export class ModuleError extends InputError {
  constructor(module: string, readonly reason: string, readonly position?: SourcePosition) {
    const { file, line, column } = position ?? {};
    const where = file ? `${relative(".", file)}:${line}:${column}: ` : "";
    super(`${module}: it cannot be loaded: ${where}${reason}`);
  }
}

/** Returns the first position in the author's files that a stack or a message of Deno's names. */
function positionIn(text: string): SourcePosition | undefined {
  return [...text.matchAll(/\bat .*?(file:\/\/.+?):(\d+):(\d+)/g)]
    .map(([, url, line, column]) => ({ file: fileURLToPath(url), line: +line, column: +column }))
    .find(({ file }) => isAuthorsFile(file));
}

function firstLine(text: string): string {
  return text.split("\n")[0].replace(/ (from "file:[^"]*"|at file:\S+)$/, "");
}

/** Converts what `import()` threw. */
export function importError(module: string, cause: unknown): ModuleError {
  const message = stripVTControlCharacters(messageOf(cause));
  const stack = cause instanceof Error ? stripVTControlCharacters(cause.stack ?? "") : "";
  return new ModuleError(module, firstLine(message), positionIn(`${message}\n${stack}`));
}

/** Converts the first error that `deno bundle` printed. */
export function bundlerError(module: string, stderr: string): ModuleError {
  const text = stderr.split(/^error: /m)[1] ?? stderr.trim();
  const cause = /^Caused by:\s+(.+)/m.exec(text)?.[1];
  const reason = firstLine(text) + (cause ? ` ${cause}` : "");
  const position = positionIn(text);
  const isExact = /^(SyntaxError|Module not found|The module's source)/.test(reason);
  return new ModuleError(
    module,
    reason,
    position && !isExact ? locate(reason, position) : position,
  );
}

/**
 * Corrects the position of an error that the bundler found after it had removed the types and blank
 * lines. Such an error quotes a name or an import, which is looked for in the real file.
 */
function locate(reason: string, reported: SourcePosition): SourcePosition {
  const word = [...reason.matchAll(/["']([^"']+)["']/g)].at(-1)?.[1];
  if (!word) return reported;
  const isRedeclared = reason.includes("already been declared");
  const before = isRedeclared ? String.raw`(?<=(?:const|let|var|function\*?|class)\s+)` : "";
  const pattern = new RegExp(`${before}(?<![\\w$])${RegExp.escape(word)}(?![\\w$])`);
  const found = Deno.readTextFileSync(reported.file).split("\n")
    .map((text, index) => ({
      file: reported.file,
      line: index + 1,
      column: /^\s*(\/\/|\/?\*)/.test(text) ? 0 : text.search(pattern) + 1,
    }))
    .filter(({ column }) => column > 0);
  const next = isRedeclared ? undefined : found.find(({ line }) => line >= reported.line);
  return next ?? found.at(-1) ?? reported;
}
