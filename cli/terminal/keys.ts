// From the bytes that a terminal sends to keys, after "XTerm Control Sequences". Readline's own
// decoder types out mouse reports, and does not know the application keypad.

/** A key as readline's editor takes it, with the character that it types if it types one. */
export interface Key {
  name: string;
  text?: string;
  ctrl?: boolean;
  meta?: boolean;
  /** Where in the window a `click` was, counted from 0. */
  cell?: { row: number; column: number };
}

/** How long an escape waits for the rest of a sequence, which a slow link may hold up. */
const ESCAPE_MS = 250;
/** How long a sequence that has clearly begun waits for its end. */
const SEQUENCE_MS = 1000;

/** An old-style mouse report, a function key of the Linux console, any other CSI, or an SS3. */
const SEQUENCE = /^\x1b?\x1b(?:\[M[^]{3}|\[\[[A-E]|\[(?!M|\[)[0-?]*[$@-~]|O[\d;]*[ @-~])/;
const UNFINISHED = /^\x1b?\x1b(?:\[M[^]{0,2}|\[\[|\[[0-?]{0,32}|O[\d;]{0,8})?$/;
/** SGR's report that the left button has gone down, with its column and row. */
const CLICK = /^\x1b+\[<0;(\d+);(\d+)M$/;
const BROKEN_OFF = /^\x1b[[O][0-?]*/;

const CHARACTERS: Record<string, string> = {
  "\r": "enter",
  "\n": "enter",
  "\t": "tab",
  "\b": "backspace",
  "\x7f": "backspace",
  "\x1b": "escape",
};
/** By the last letter of a sequence. */
const CURSOR_KEYS: Record<string, string> = {
  A: "up",
  B: "down",
  C: "right",
  D: "left",
  H: "home",
  F: "end",
};
/** By the number in `CSI number ~`. */
const EDITING_KEYS = ["", "home", "insert", "delete", "end", "pageup", "pagedown", "home", "end"];
/** In application mode the keypad sends SS3 and one of these, which is its character plus 64. */
const KEYPAD = /^[IMj-y]$/;

function characterKey(char: string): Key {
  if (char in CHARACTERS) return { name: CHARACTERS[char] };
  if (char < " ") {
    return { name: String.fromCharCode(char.charCodeAt(0) + 64).toLowerCase(), ctrl: true };
  }
  return { name: char === " " ? "space" : char.toLowerCase(), text: char };
}

/** A modifier parameter is 1, plus 1 for Shift, 2 for Alt and 4 for Control. */
function modified(key: Key, parameter = 1): Key {
  const meta = Boolean(parameter - 1 & 2), ctrl = Boolean(parameter - 1 & 4);
  return meta || ctrl ? { name: key.name, ctrl, meta } : key;
}

/** Nothing for a sequence that is no key of ours: a function key, a report, a paste's bracket. */
function sequenceKey(sequence: string): Key | undefined {
  const [, x, y] = CLICK.exec(sequence) ?? [];
  if (x) return { name: "click", cell: { row: Number(y) - 1, column: Number(x) - 1 } };
  const [, kind, parameters, last] = /^\x1b+([[O])([\d;]*)(.)$/.exec(sequence) ?? [];
  if (!kind) return;
  const [first, modifier, code] = parameters.split(";").map((text) => Number(text) || undefined);
  if (last in CURSOR_KEYS) return modified({ name: CURSOR_KEYS[last] }, modifier);
  if (kind === "O") {
    if (KEYPAD.test(last)) return characterKey(String.fromCharCode(last.charCodeAt(0) - 64));
    return last === " " || last === "X" ? characterKey(last === " " ? " " : "=") : undefined;
  }
  // With modifyOtherKeys, an ordinary key comes as its code, in one of two forms.
  const point = last === "u" ? first : last === "~" && first === 27 ? code : undefined;
  if (point) return modified(characterKey(String.fromCharCode(point)), modifier);
  const name = last === "~" && EDITING_KEYS[first ?? 0];
  return name ? modified({ name }, modifier) : undefined;
}

/** Calls `press` for each key, however its bytes are split up or run together. */
export class KeyReader implements Disposable {
  readonly #decoder = new TextDecoder();
  /** The start of a sequence. */
  #held = "";
  #timer: ReturnType<typeof setTimeout> | undefined;
  #afterReturn = false;

  constructor(readonly press: (key: Key) => void) {}

  read(bytes: Uint8Array): void {
    clearTimeout(this.#timer);
    let text = this.#decoder.decode(bytes, { stream: true });
    // Alt sends its escape together with the key, so an escape that came alone was Escape.
    if (this.#held === "\x1b" && !/^[[O]/.test(text)) this.#giveUp();
    text = this.#held + text;
    while (text && !UNFINISHED.test(text)) text = text.slice(this.#take(text));
    this.#held = text;
    if (!text) return;
    this.#timer = setTimeout(() => this.#giveUp(), text.endsWith("\x1b") ? ESCAPE_MS : SEQUENCE_MS);
  }

  [Symbol.dispose](): void {
    clearTimeout(this.#timer);
  }

  #giveUp(): void {
    if (this.#held.endsWith("\x1b")) this.press({ name: "escape" });
    this.#held = "";
  }

  /** Presses the key at the start of `text`, and returns its length. */
  #take(text: string): number {
    const [char, next = ""] = text;
    // Enter may come as CR LF, or over telnet as CR NUL.
    const second = this.#afterReturn && (char === "\n" || char === "\0");
    this.#afterReturn = char === "\r";
    if (second) return 1;
    const [sequence] = SEQUENCE.exec(text) ?? BROKEN_OFF.exec(text) ?? [];
    const alt = char === "\x1b" && /[ -\x7f]/.test(next);
    const key = sequence
      ? sequenceKey(sequence)
      : alt
      ? { name: characterKey(next).name, meta: true }
      : characterKey(char);
    if (key) this.press(key);
    return sequence?.length ?? (alt ? 2 : char.length);
  }
}
