/** The forts and landmarks, by mile. They are only displayed: no rule depends on them. */
const PLACES: readonly (readonly [mile: number, name: string])[] = [
  [0, "Independence"],
  [40, "Fort Leavenworth"],
  [180, "Alcove Spring"],
  [320, "Fort Kearny"],
  [500, "Ash Hollow"],
  [570, "Chimney Rock"],
  [650, "Fort Laramie"],
  [815, "Independence Rock"],
  [970, "Green River"],
  [1030, "Fort Bridger"],
  [1160, "Soda Springs"],
  [1220, "Fort Hall"],
  [1400, "Three Islands"],
  [1530, "Fort Boise"],
  [1670, "Grande Ronde"],
  [1770, "Fort Walla Walla"],
  [1900, "The Dalles"],
  [2010, "Fort Vancouver"],
  [2041, "Oregon City"],
];

const FORTS = PLACES.filter(([, name]) => name.startsWith("Fort "));

export function nearestFort(mileage: number): string {
  const away = ([mile]: typeof FORTS[number]): number => Math.abs(mile - mileage);
  return FORTS.reduce((nearest, fort) => away(fort) < away(nearest) ? fort : nearest)[1];
}

/** Describes the last place passed and the distance to the next, for a mile from 0 to 2040. */
export function signpost(mile: number): { behind: string; ahead: string } {
  const next = PLACES.findIndex(([at]) => at > mile);
  const [last, lastName] = PLACES[next - 1], [at, name] = PLACES[next];
  return {
    behind: `${last === mile ? "At" : "Past"} ${lastName}`,
    ahead: `${at - mile} ${at - mile === 1 ? "mile" : "miles"} to ${name}`,
  };
}
