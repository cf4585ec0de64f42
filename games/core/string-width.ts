// This re-export makes start-up faster. Under a dynamic import, if our code is the first to import
// a package, Deno parses the package again at every start, and string-width's regular expressions
// are slow to parse. With this extra level, wrap-ansi (listed earlier in deferred.ts) imports
// string-width first, so it is loaded from Deno's cache.

export { default } from "string-width";
