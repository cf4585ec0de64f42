// An old Deno cannot parse the rest of reprise, so the version is checked before any import.
// Deno 2.8.0 can run it, but 2.9.1 is the first whose SQLite is safe with two writers.

const [major, minor] = Deno.version.deno.split(".").map(Number);
if (major < 2 || (major === 2 && minor < 8)) {
  console.error(`reprise: it needs Deno 2.9.1 or later, and this is Deno ${Deno.version.deno}.`);
  Deno.exit(2);
}
await import("./process/run.ts");
