// An old Deno cannot parse the rest of reprise, so the version is checked before any import.

const [major, minor] = Deno.version.deno.split(".").map(Number);
if (major < 2 || (major === 2 && minor < 8)) {
  console.error(`reprise: it needs Deno 2.8.0 or later, and this is Deno ${Deno.version.deno}.`);
  Deno.exit(2);
}
await import("./process/run.ts");
