/** The months that a journey can span, from March, with their lengths. */
const MONTHS: readonly (readonly [name: string, days: number])[] = [
  ["March", 31],
  ["April", 30],
  ["May", 31],
  ["June", 30],
  ["July", 31],
  ["August", 31],
  ["September", 30],
  ["October", 31],
  ["November", 30],
  ["December", 31],
];
const WEEKDAYS = ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"];

const twoDigits = (n: number): string => String(n).padStart(2, "0");

/** Each date as `1847-MM-DD`, indexed by days since the departure on Monday 29 March. */
export const DATES: readonly string[] = MONTHS.flatMap(([, length], month) =>
  Array.from({ length }, (_, day) => `1847-${twoDigits(month + 3)}-${twoDigits(day + 1)}`)
).slice(28);

/** Formats one of {@link DATES} in words, such as `Monday 29 March 1847`. */
export function longDate(date: string): string {
  const [year, month, day] = date.split("-").map(Number);
  return `${WEEKDAYS[DATES.indexOf(date) % 7]} ${day} ${MONTHS[month - 3][0]} ${year}`;
}
