/** The other screen, without line wrapping; and back. */
export const ENTER = "\x1b[?1049h\x1b[?7l";
export const LEAVE = "\x1b[m\x1b[?7h\x1b[?25h\x1b[?1049l";
export const CLEAR = "\x1b[m\x1b[H\x1b[2J";
export const HIDE_CURSOR = "\x1b[?25l";
export const SHOW_CURSOR = "\x1b[?25h";
