/** The signals that ask reprise to stop, each with its exit code. Ctrl-Break is Windows's alone. */
export const STOP_SIGNALS = Object.entries({
  SIGHUP: 129,
  SIGINT: 130,
  SIGTERM: 143,
  ...Deno.build.os === "windows" && { SIGBREAK: 149 },
}) as [Deno.Signal, number][];
