#!/usr/bin/env node
// The `reprise` command of an installation by npm. It is a Node.js script because that is what npm
// can make a command of on every system. It only starts Deno, and ends as Deno does.

import { spawn } from "node:child_process";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import process from "node:process";
import { fileURLToPath } from "node:url";

const windows = process.platform === "win32";
const own = (path) => fileURLToPath(new URL(path, import.meta.url));

/** On Windows, a Deno from npm is on the PATH as a batch file, which only a shell can start. */
function windowsDeno() {
  const places = ["deno.exe", "node_modules/deno/deno.exe", "../deno/deno.exe"];
  return (process.env.PATH ?? "").split(delimiter)
    .flatMap((folder) => places.map((place) => join(folder, place)))
    .find(existsSync);
}

const deno = spawn(
  (windows && windowsDeno()) || "deno",
  ["run", "--quiet", "--allow-all", "--config", own("../deno.json"), own("main.ts")]
    .concat(process.argv.slice(2)),
  { stdio: "inherit" },
);

// A Windows console tells Deno itself, and there `kill` would end it before it could save.
for (const signal of ["SIGHUP", "SIGINT", "SIGTERM", windows ? "SIGBREAK" : "SIGQUIT"]) {
  process.on(signal, () => windows || deno.kill(signal));
}

deno.on("error", ({ code, message }) => {
  console.error(
    code === "ENOENT"
      ? "reprise: it needs Deno, and there is none on your PATH. To get it: npm install --global deno"
      : `reprise: Deno could not be started: ${message}`,
  );
  process.exit(2);
});

deno.on("exit", (code, signal) => {
  // After a hang-up Node.js aborts on its way out, when it cannot reset the terminal.
  signal ??= code === 129 && !windows ? "SIGHUP" : null;
  if (!signal) process.exit(code);
  process.removeAllListeners(signal).kill(process.pid, signal);
});
