import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { InputError, messageOf } from "../../games/core/errors.ts";

function run(program: string, ...args: string[]): string {
  const { success, stdout, stderr } = new Deno.Command(program, { args }).outputSync();
  if (!success) throw new Error(new TextDecoder().decode(stderr).split("\n")[0]);
  return new TextDecoder().decode(stdout);
}

/** Compiles and runs flappy_limit.c, and returns its ticks per second. */
export function baselineRate(): number {
  const folder = Deno.makeTempDirSync({ prefix: "reprise-baseline-" });
  try {
    const program = join(folder, "flappy_limit");
    run("cc", "-O2", "-o", program, fileURLToPath(import.meta.resolve("./flappy_limit.c")));
    return Number(run(program));
  } catch (error) {
    throw new InputError(`--baseline needs a working C compiler named cc: ${messageOf(error)}`);
  } finally {
    Deno.removeSync(folder, { recursive: true });
  }
}
