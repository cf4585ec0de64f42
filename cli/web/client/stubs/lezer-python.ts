// Replaces @lezer/python in a bundle. If the string below survives tree shaking, the parser is
// needed, and bundle.ts builds the script again with the real library.

export const parser = "the parser of Python was left out";
