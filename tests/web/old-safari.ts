/**
 * A script that takes from a recent engine what Safari 16.4 lacks. It cannot take syntax away, so
 * tests/interop/oldest_browsers_test.ts checks that.
 */
export const IMITATE_OLD_SAFARI = `{
  const remove = (owner, names) => owner && names.split(" ").forEach((name) => delete owner[name]);
  for (const key of Reflect.ownKeys(Iterator.prototype)) {
    if (key !== Symbol.iterator) delete Iterator.prototype[key];
  }
  remove(globalThis, "Iterator DisposableStack AsyncDisposableStack SuppressedError Float16Array " +
    "Temporal requestIdleCallback navigation");
  remove(Promise, "withResolvers try");
  remove(Object, "groupBy");
  remove(Map, "groupBy");
  remove(Map.prototype, "getOrInsert getOrInsertComputed");
  remove(WeakMap.prototype, "getOrInsert getOrInsertComputed");
  remove(Set.prototype,
    "union intersection difference symmetricDifference isSubsetOf isSupersetOf isDisjointFrom");
  remove(Array, "fromAsync");
  remove(ArrayBuffer.prototype, "transfer transferToFixedLength detached");
  remove(Uint8Array, "fromBase64 fromHex");
  remove(Uint8Array.prototype, "toBase64 toHex setFromBase64 setFromHex");
  remove(Math, "f16round sumPrecise");
  remove(JSON, "rawJSON isRawJSON");
  remove(Error, "isError");
  remove(Intl, "DurationFormat");
  remove(RegExp, "escape");
  remove(RegExp.prototype, "unicodeSets");
  remove(globalThis.URL, "parse canParse");
  remove(globalThis.URLSearchParams?.prototype, "size");
  remove(globalThis.AbortSignal, "any");
  remove(globalThis.Response, "json");
  remove(globalThis.Response?.prototype, "bytes");
  remove(globalThis.Blob?.prototype, "bytes");
  remove(globalThis.ReadableStream?.prototype, "values");
  delete globalThis.ReadableStream?.prototype[Symbol.asyncIterator];
  remove(globalThis.Element?.prototype, "checkVisibility setHTMLUnsafe");
  remove(globalThis.HTMLElement?.prototype, "popover showPopover hidePopover togglePopover");
  remove(globalThis.Document?.prototype, "startViewTransition");

  // The properties of Symbol cannot be deleted, so a copy without two of them takes its place.
  const NativeSymbol = Symbol;
  globalThis.Symbol = (description) => NativeSymbol(description);
  for (const key of Object.getOwnPropertyNames(NativeSymbol)) {
    if (!/dispose|^name$|^length$/i.test(key)) Symbol[key] = NativeSymbol[key];
  }

  const construct = (native, args) => {
    if (args[1]?.includes("v")) throw new SyntaxError("Invalid flags supplied to RegExp constructor.");
    return new native(...args);
  };
  globalThis.RegExp = new Proxy(RegExp, { construct, apply: (native, _, args) => construct(native, args) });
}`;

/** A user's game that needs newer syntax and methods than Safari 16.4 has. */
export const MODERN_GAME = String.raw`import { fromGenerator } from "reprise";
  const LETTERS = new Set("abc").union(new Set("cde")).values()
    .filter((letter) => /[\p{L}--[aeiou]]/v.test(letter)).map((one) => one.toUpperCase()).toArray();
  function released() {
    const log = [];
    {
      using _ = { [Symbol.dispose]: () => log.push("released") };
    }
    return log.join();
  }
  function* play() {
    yield { id: "go", prompt: "Go?", kind: "choice", choices: ["yes", "no"] };
    return { ending: "done", score: 1 };
  }
  export default {
    id: "modern", rules: 1, options: () => ({}),
    render: () => [LETTERS.join("") + " " + released() + " " + RegExp.escape("?")],
    start: () => fromGenerator(play(), { view: () => ({}), checkpoint: () => ({}) }),
  };`;
export const MODERN_FRAME = "BCD released \\?";
