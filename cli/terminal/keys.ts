// Decodes the bytes from a terminal into keys, following "XTerm Control Sequences". Readline's own
// decoder is not used, because it treats mouse reports as typed text and does not support the
// application keypad.

/** A key in the form that readline's line editor accepts. `text` is the character typed, if any. */
export interface Key {
  name: string;
  text?: string;
  ctrl?: boolean;
  meta?: boolean;
  /** The position of a `click` in the window, counted from 0. */
  cell?: { row: number; column: number };
  /** Set if the key was in a bracketed paste, or came in one read with other keys. */
  pasted?: boolean;
}

/** How long to wait after an escape for the rest of a sequence, which a slow link may delay. */
const ESCAPE_TIMEOUT_MS = 250;
/** How long to wait for the end of a sequence that has clearly begun. */
const SEQUENCE_TIMEOUT_MS = 1000;

/** An old-style mouse report, a function key of the Linux console, any other CSI, or an SS3. */
const SEQUENCE = /^\x1b?\x1b(?:\[M[^]{3}|\[\[[A-E]|\[(?!M|\[)[0-?]*[$@-~]|O[\d;]*[ @-~])/;
const UNFINISHED = /^\x1b?\x1b(?:\[M[^]{0,2}|\[\[|\[[0-?]{0,32}|O[\d;]{0,8})?$/;
/** An SGR mouse report of a left-button press, with its column and row. */
const CLICK = /^\x1b+\[<0;(\d+);(\d+)M$/;
const PASTE_START = "\x1b[200~", PASTE_END = "\x1b[201~";
const TRUNCATED = /^\x1b[[O][0-?]*/;

const CHARACTERS: Record<string, string> = {
  "\r": "enter",
  "\n": "enter",
  "\t": "tab",
  "\b": "backspace",
  "\x7f": "backspace",
  "\x1b": "escape",
};
/** Key names by the last letter of the sequence. */
const CURSOR_KEYS: Record<string, string> = {
  A: "up",
  B: "down",
  C: "right",
  D: "left",
  H: "home",
  F: "end",
};
/** Key names by the number in `CSI number ~`. */
const EDITING_KEYS = ["", "home", "insert", "delete", "end", "pageup", "pagedown", "home", "end"];
/** In application mode, a keypad key sends SS3 and one of these letters: its own code plus 64. */
const KEYPAD = /^[IMj-y]$/;

function characterKey(char: string): Key {
  if (char in CHARACTERS) return { name: CHARACTERS[char] };
  if (char < " ") {
    return { name: String.fromCharCode(char.charCodeAt(0) + 64).toLowerCase(), ctrl: true };
  }
  return { name: char === " " ? "space" : char.toLowerCase(), text: char };
}

/** Applies a modifier parameter, which is 1, plus 1 for Shift, 2 for Alt and 4 for Control. */
function withModifiers(key: Key, parameter = 1): Key {
  const meta = Boolean(parameter - 1 & 2), ctrl = Boolean(parameter - 1 & 4);
  return meta || ctrl ? { name: key.name, ctrl, meta } : key;
}

/**
 * Returns the key for an escape sequence, or undefined for a sequence that reprise ignores, such as
 * a function key, a report or a bracketed-paste marker.
 */
function sequenceKey(sequence: string): Key | undefined {
  const [, x, y] = CLICK.exec(sequence) ?? [];
  if (x) return { name: "click", cell: { row: Number(y) - 1, column: Number(x) - 1 } };
  const [, kind, parameters, last] = /^\x1b+([[O])([\d;]*)(.)$/.exec(sequence) ?? [];
  if (!kind) return;
  const [first, modifier, code] = parameters.split(";").map((text) => Number(text) || undefined);
  if (last in CURSOR_KEYS) return withModifiers({ name: CURSOR_KEYS[last] }, modifier);
  if (kind === "O") {
    if (KEYPAD.test(last)) return characterKey(String.fromCharCode(last.charCodeAt(0) - 64));
    return last === " " || last === "X" ? characterKey(last === " " ? " " : "=") : undefined;
  }
  // With modifyOtherKeys, an ordinary key is sent as `CSI code;mod u` or `CSI 27;mod;code ~`.
  const point = last === "u" ? first : last === "~" && first === 27 ? code : undefined;
  if (point) return withModifiers(characterKey(String.fromCharCode(point)), modifier);
  const name = last === "~" && EDITING_KEYS[first ?? 0];
  return name ? withModifiers({ name }, modifier) : undefined;
}

/** Calls `press` once for each key, however the bytes are split across reads. */
export class KeyReader implements Disposable {
  readonly #decoder = new TextDecoder();
  /** An incomplete escape sequence, kept until the next read. */
  #pending = "";
  #timer: ReturnType<typeof setTimeout> | undefined;
  #afterReturn = false;
  #inPaste = false;

  constructor(readonly press: (key: Key) => void) {}

  read(bytes: Uint8Array): void {
    clearTimeout(this.#timer);
    let text = this.#decoder.decode(bytes, { stream: true });
    // Alt sends its escape in the same read as the key, so a lone escape was the Escape key.
    if (this.#pending === "\x1b" && !/^[[O]/.test(text)) this.#flushPending();
    text = this.#pending + text;
    const keys: Key[] = [];
    while (text && !UNFINISHED.test(text)) text = text.slice(this.#consumeKey(text, keys));
    // Clicks come together only when they were held up, and a paste has none.
    for (const key of keys) {
      this.press(keys.length > 1 && !key.cell ? { ...key, pasted: true } : key);
    }
    this.#pending = text;
    if (!text) return;
    this.#timer = setTimeout(
      () => this.#flushPending(),
      text.endsWith("\x1b") ? ESCAPE_TIMEOUT_MS : SEQUENCE_TIMEOUT_MS,
    );
  }

  [Symbol.dispose](): void {
    clearTimeout(this.#timer);
  }

  #flushPending(): void {
    if (this.#pending.endsWith("\x1b")) this.press({ name: "escape" });
    this.#pending = "";
  }

  /** Decodes the key at the start of `text` and adds it to `keys`. Returns the length consumed. */
  #consumeKey(text: string, keys: Key[]): number {
    const [char, next = ""] = text;
    // Enter may come as CR LF, or over telnet as CR NUL.
    const isRestOfEnter = this.#afterReturn && (char === "\n" || char === "\0");
    this.#afterReturn = char === "\r";
    if (isRestOfEnter) return 1;
    const [sequence] = SEQUENCE.exec(text) ?? TRUNCATED.exec(text) ?? [];
    const alt = char === "\x1b" && /[ -\x7f]/.test(next);
    const key = sequence
      ? sequenceKey(sequence)
      : alt
      ? { name: characterKey(next).name, meta: true }
      : characterKey(char);
    if (sequence === PASTE_START || sequence === PASTE_END) {
      this.#inPaste = sequence === PASTE_START;
    }
    if (key) keys.push(this.#inPaste ? { ...key, pasted: true } : key);
    return sequence?.length ?? (alt ? 2 : char.length);
  }
}
