// Finds what a script or a style sheet needs that the oldest supported browsers lack.

// These libraries are large, so they stay out of the lock file that a player's first run reads.
// deno-lint-ignore-file no-import-prefix
import css from "npm:@eslint/css@2.0.1";
import compat from "npm:eslint-plugin-compat@7.0.2";
import esX from "npm:eslint-plugin-es-x@10.1.0";
import { Linter } from "npm:eslint@10.17.0";
import { OLDEST_BROWSERS } from "../../cli/web/browsers.ts";

/** Safari 16.4 has all of ES2023, so these are the rules against each later feature. */
const LATER_FEATURES = ["es2024", "es2025", "es2026", "esnext"]
  .flatMap((edition) => [`no-new-in-${edition}`, `no-new-in-${edition}-intl-api`])
  .flatMap((name) => Object.keys(Reflect.get(esX.configs, name).rules));

/** The later features that a script may use, each with text which shows that it is safe there. */
const SAFE_WITH: Record<string, string> = {
  // Safari 16.4 has this one.
  "es-x/no-string-prototype-towellformed": "",
  // @noble/hashes looks for these before it calls them.
  "es-x/no-uint8array-fromhex": 'typeof Uint8Array.fromHex=="function"',
  "es-x/no-uint8array-prototype-tohex": '.toHex=="function"',
  // These have polyfills.
  "es-x/no-map-groupby": '(Map,"groupBy",',
  "es-x/no-object-groupby": '(Object,"groupBy",',
  "es-x/no-promise-withresolvers": '(Promise,"withResolvers",',
  "es-x/no-regexp-v-flag": '"unicodeSets"in RegExp.prototype',
};

function faults(text: string, config: Linter.Config): string[] {
  const messages = new Linter().verify(text, config);
  return [...new Set(messages.map(({ message }) => message))];
}

export function scriptFaults(script: string): string[] {
  const forbidden = LATER_FEATURES
    .filter((rule) => !(rule in SAFE_WITH && script.includes(SAFE_WITH[rule])));
  const helpers = "drop|every|find|flatMap|forEach|map|reduce|some|take|toArray" +
    (script.includes('"filter",function*') ? "" : "|filter");
  const browsers = Object.entries({ ...OLDEST_BROWSERS, iOS: OLDEST_BROWSERS.Safari });
  return faults(script, {
    plugins: { "es-x": esX, compat } as Linter.Config["plugins"],
    settings: {
      // A method is reported by its name alone, since a minified script has few known types.
      "es-x": { aggressive: true },
      browsers: browsers.map((pair) => pair.join(" ")),
      ignoreConditionalChecks: true,
    },
    rules: {
      ...Object.fromEntries(forbidden.map((rule) => [
        rule,
        // Arrays have methods of the same names as iterators.
        rule.includes("iterator-prototype") ? ["error", { aggressive: false }] : "error",
      ])),
      "compat/compat": "error",
      // The data of eslint-plugin-compat lacks these.
      "no-restricted-properties": [
        "error",
        { object: "AbortSignal", property: "any" },
        { object: "URL", property: "canParse" },
        { object: "URL", property: "parse" },
        ...["checkVisibility", "showPopover", "startViewTransition"].map((property) => ({
          property,
        })),
      ],
      "no-restricted-syntax": ["error", {
        selector: "Literal[regex.flags=/v/]",
        message: "A literal has the v flag, which no polyfill can mend.",
      }, {
        selector: `MemberExpression[property.name=/^(${helpers})$/] > CallExpression.object` +
          ":matches([callee.property.name=/^(keys|values|entries)$/][arguments.length=0], " +
          "[callee.property.name=matchAll])",
        message: "An iterator helper is called.",
      }],
    },
  });
}

/** Every browser had the features of Baseline 2022 before its oldest supported version. */
export function styleFaults(style: string): string[] {
  return faults(style, {
    plugins: { css },
    language: "css/css",
    languageOptions: { tolerant: true },
    rules: {
      "css/use-baseline": ["error", {
        available: 2022,
        // The oldest browsers have these later ones too, or a prefixed form that the sheets give.
        allowAtRules: ["container"],
        allowFunctions: ["color-mix"],
        allowProperties: [
          "accent-color",
          "container",
          "container-type",
          // Safari lacks this one, but has no forced colours to adjust.
          "forced-color-adjust",
          "outline",
          "text-size-adjust",
          "user-select",
        ],
        allowSelectors: ["has"],
        allowUnits: ["lh"],
      }],
    },
  });
}
