import { megabytes, NOT_UTF8 } from "../../replays/formats/lines.ts";

/** The longest line of a reply. */
const MAX_LENGTH = 65_536;
/** The longest line that has a note. A long note is cut, and must not forfeit the game. */
const MAX_LENGTH_WITH_NOTE = megabytes(64);

/** Splits a bot's output into lines, as it arrives. Blank lines are left out. */
export class ReplyLines {
  readonly #decoder = new TextDecoder("utf-8", { fatal: true });
  /** The line that has not ended yet. */
  #partial = "";
  #limit = MAX_LENGTH;

  /** Returns the lines that `bytes` complete. Throws if a line is too long, or not UTF-8. */
  add(bytes: Uint8Array): string[] {
    const lines: string[] = [];
    const parts = this.#decode(bytes).replaceAll("\r", "\n").split("\n");
    for (let i = 0; i < parts.length; i++) {
      if (i > 0) this.#endLine(lines);
      this.#partial += parts[i];
      if (this.#partial.length > this.#limit) this.#raiseLimit();
    }
    return lines;
  }

  /** Returns the last line of an output that has ended without a line's end. */
  end(): string[] {
    const lines: string[] = [];
    this.#endLine(lines);
    return lines;
  }

  #endLine(lines: string[]): void {
    if (this.#partial.trim()) lines.push(this.#partial);
    this.#partial = "";
    this.#limit = MAX_LENGTH;
  }

  #decode(bytes: Uint8Array): string {
    try {
      return this.#decoder.decode(bytes, { stream: true });
    } catch {
      throw new Error(`its output: ${NOT_UTF8}`);
    }
  }

  #raiseLimit(): void {
    if (this.#limit > MAX_LENGTH || !this.#partial.slice(0, MAX_LENGTH).includes('"note"')) {
      throw new Error(`its output: the line is longer than the limit of ${this.#limit} characters`);
    }
    this.#limit = MAX_LENGTH_WITH_NOTE;
  }
}
