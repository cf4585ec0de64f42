/** An error as Deno, Go, Java, Node.js, Python and Ruby announce one. */
const ERROR = /^(error|panic): |^[\w.]*(Error|Exception)\b[^:]*: |^Exception in |\(\w*Error\)$/;
/** What says nothing of the cause: a blank line, a line of a stack, or a runtime's closing words. */
const FILLER = /^$|^\s+(at|from) |^Node\.js v\d|^\(Use `node |^note: run with |^exit status \d/;

/** The line of a dead program's standard error that best says why it died. */
export function causeIn(stderr: string): string {
  const lines = stderr.split(/\r?\n/).map((line) => line.trimEnd());
  const cause = lines.findLast((line) => ERROR.test(line)) ??
    lines.findLast((line) => !FILLER.test(line));
  return cause?.trim() ?? "";
}
