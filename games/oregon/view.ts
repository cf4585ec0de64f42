/** What an Oregon Trail player may know. A stock, such as food, can be negative during a turn. */
export interface OregonView {
  /** The fortnight, from 0 to 18. */
  turn: number;
  /** The first day of that fortnight, as `1847-MM-DD`. */
  date: string;
  /** Miles covered, rounded down. Oregon City is just past mile 2040. */
  mileage: number;
  /** Food, in dollars' worth. */
  food: number;
  /** Bullets. */
  ammunition: number;
  /** Clothing, in dollars' worth. */
  clothing: number;
  /** Medicine and spare parts, in dollars' worth. */
  supplies: number;
  /** The oxen, in dollars' worth. */
  animals: number;
  /** Dollars in hand. */
  cash: number;
  /** What has happened since the last input, oldest first, with a message for each event. */
  news: {
    /** Whether the news is good, bad or neutral. Sighting hostile riders is `bad`. */
    tone: "plain" | "good" | "bad";
    /** The message, as one line. Its wording may change between releases. */
    text: string;
    /** The changes to `mileage` and the stocks, by field name, such as `{ food: -25 }`. */
    changes: Record<string, number>;
  }[];
  /** Like `news`, but repeated messages are merged into one, with a count and summed changes. */
  messages: OregonView["news"];
  /**
   * The id of the current ask, which determines the menu shown. `null` once the journey has ended.
   */
  asking: string | null;
  /** How the journey ended, or `null` while it lasts. */
  ending: string | null;
  /**
   * The date of arrival in Oregon City, as `1847-MM-DD`, or `null` if the wagon has not arrived.
   */
  arrival: string | null;
  /** The answer to the ask `skill`, from 1 (expert) to 5 (hopeless). It is 1 until answered. */
  skill: number;
  /**
   * The last answer to the ask `eat`, from 1 (poorly) to 3 (well). It is 1 until first answered.
   */
  eating: number;
  /** How many events there have been. They come in a fixed order. */
  eventCount: number;
  /** Whether a doctor must be paid next fortnight. */
  needsDoctor: boolean;
  /** Whether the wagon has reached South Pass, which is the first mountain hazard. */
  southPassDone: boolean;
  /** The mileage at which this fortnight began. */
  startMileage: number;
  /**
   * During the ask `tactic`, whether the riders look like foes or friends. During the ask `shoot`,
   * the reason for the shot. Otherwise `null`.
   */
  facing: "foes" | "friends" | "hunt" | "bandits" | "wolves" | "attack" | "circle" | null;
  /** Whether the option `hard_hunting` is on. */
  hardHunting: boolean;
}

export type Message = OregonView["news"][number];

/**
 * Returns a copy of `news` with each repeated message merged into its first occurrence, which gets
 * the summed changes and a count such as `(x3)`.
 */
export function mergeRepeats(news: readonly Message[]): Message[] {
  const messages: Message[] = [];
  const counts: number[] = [];
  for (const { tone, text, changes } of news) {
    const first = messages.findIndex((message) => message.text === text);
    if (first < 0) {
      messages.push({ tone, text, changes: { ...changes } });
      counts.push(1);
      continue;
    }
    const sum = messages[first].changes;
    for (const key in changes) sum[key] = (sum[key] ?? 0) + changes[key];
    counts[first]++;
  }
  messages.forEach((message, i) => message.text += counts[i] > 1 ? ` (x${counts[i]})` : "");
  return messages;
}
