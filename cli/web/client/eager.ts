// In a bundle, this takes the place of games/core/deferred.ts.

export * as python from "./no-python.ts";
export * as levenshtein from "fastest-levenshtein";
export * as stringWidth from "string-width";
export * as wrapAnsi from "wrap-ansi";
