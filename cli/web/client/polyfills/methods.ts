// The methods that reprise's own pages use and Safari 16.4 lacks. The versions in core-js would add
// 9 KB to every script, for which flappy's page has no room.

function polyfill(owner: object, name: string, value: unknown): void {
  if (name in owner) return;
  Object.defineProperty(owner, name, { value, writable: true, configurable: true });
}

function groupBy<Item, Key>(
  items: Iterable<Item>,
  keyOf: (item: Item, index: number) => Key,
): Map<Key, Item[]> {
  const groups = new Map<Key, Item[]>();
  [...items].forEach((item, index) => {
    const key = keyOf(item, index);
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key)!.push(item);
  });
  return groups;
}

polyfill(Map, "groupBy", groupBy);

polyfill(Object, "groupBy", <Item>(items: Item[], keyOf: (item: Item, index: number) => string) => {
  const groups = groupBy(items, (item, index) => String(keyOf(item, index)));
  return Object.setPrototypeOf(Object.fromEntries(groups), null);
});

polyfill(Promise, "withResolvers", () => {
  let resolvers;
  const promise = new Promise((resolve, reject) => resolvers = { resolve, reject });
  return Object.assign({ promise }, resolvers);
});

// wrap-ansi calls this as it loads.
polyfill(
  Object.getPrototypeOf(Object.getPrototypeOf([].values())),
  "filter",
  function* <Item>(this: Iterable<Item>, keep: (item: Item, index: number) => unknown) {
    let index = 0;
    for (const item of this) if (keep(item, index++)) yield item;
  },
);
