/** The signals that stop reprise, with their exit codes. SIGBREAK (Ctrl-Break) is Windows only. */
export const STOP_SIGNALS = Object.entries({
  SIGHUP: 129,
  SIGINT: 130,
  SIGTERM: 143,
  ...Deno.build.os === "windows" && { SIGBREAK: 149 },
}) as [Deno.Signal, number][];
