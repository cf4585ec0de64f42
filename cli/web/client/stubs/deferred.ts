// Replaces games/core/deferred.ts in a bundle, because `deno bundle` cannot parse `import defer`.

export * as levenshtein from "fastest-levenshtein";
export * as stringWidth from "string-width";
export * as wrapAnsi from "wrap-ansi";
