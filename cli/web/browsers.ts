/**
 * The oldest version of each browser that runs the pages. Safari needs 16.4 for lookbehind in
 * regular expressions, Chrome 111 for `color-mix()`, and Firefox 125 for `Intl.Segmenter`.
 */
export const OLDEST_BROWSERS = { Safari: "16.4", Chrome: "111", Firefox: "125" } as const;
