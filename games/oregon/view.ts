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
  /** What has happened since the last input, oldest first. */
  messages: {
    /** Whether the news is welcome. The sight of hostile riders is `bad`. */
    tone: "plain" | "good" | "bad";
    /** The news, in words that may change from one release to the next. */
    text: string;
    /** What it added to `mileage` and the stocks, by field name: `{ food: -25 }`. */
    changes: Record<string, number>;
  }[];
  /** The id of the question that is waiting, and so of the menu on show; `null` at the end. */
  asking: string | null;
  /** How the journey ended, or `null` while it lasts. */
  ending: string | null;
  /** The day of reaching Oregon City, as `1847-MM-DD`, or else `null`. */
  arrival: string | null;
}
