// Under a dynamic import, Deno parses a package anew at every start if our code is the first to
// name it, and string-width's patterns are slow to parse. Behind this file it is reached first by
// wrap-ansi, which deferred.ts lists earlier, and so comes from Deno's cache.

export { default } from "string-width";
