/** What a traveller on the Oregon Trail knows. A stock can be below 0 in the middle of a turn. */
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
    /** Whether the news is welcome. The sight of hostile riders is `bad`. */
    tone: "plain" | "good" | "bad";
    /** The news, as one line, in words that may change from one release to the next. */
    text: string;
    /** What it added to `mileage` and the stocks, by field name: `{ food: -25 }`. */
    changes: Record<string, number>;
  }[];
  /** The same, but news that repeats is one message, with a count and summed changes. */
  messages: OregonView["news"];
  /** The id of the question that is waiting, and so of the menu on show; `null` at the end. */
  asking: string | null;
  /** How the journey ended, or `null` while it lasts. */
  ending: string | null;
  /** The day of reaching Oregon City, as `1847-MM-DD`, or else `null`. */
  arrival: string | null;
  /** The answer to `skill`, from 1 to 5. It is 1 until then. */
  skill: number;
  /** The last answer to `eat`, from 1 to 3. It is 1 until then. */
  eating: number;
  /** How many events there have been. They come in a fixed order. */
  eventCount: number;
  /** Whether a doctor must be paid next fortnight. */
  needsDoctor: boolean;
  /** Whether South Pass is behind you. */
  southPassDone: boolean;
  /** The mileage at which this fortnight began. */
  startMileage: number;
  /** At `tactic`, the kind of riders. At `shoot`, what the shot is for. Otherwise `null`. */
  facing: "foes" | "friends" | "hunt" | "bandits" | "wolves" | "attack" | "circle" | null;
  /** Whether the option `hard_hunting` is on. */
  hardHunting: boolean;
}

export type Message = OregonView["news"][number];

/** A copy of `news` in which whatever repeats is told once, in its first place, with a count. */
export function folded(news: readonly Message[]): Message[] {
  const messages: Message[] = [], times: number[] = [];
  for (const { tone, text, changes } of news) {
    const first = messages.findIndex((message) => message.text === text);
    if (first < 0) {
      messages.push({ tone, text, changes: { ...changes } });
      times.push(1);
      continue;
    }
    const sum = messages[first].changes;
    for (const key in changes) sum[key] = (sum[key] ?? 0) + changes[key];
    times[first]++;
  }
  messages.forEach((message, i) => message.text += times[i] > 1 ? ` (x${times[i]})` : "");
  return messages;
}
