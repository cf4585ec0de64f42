/** Reports of the mouse's buttons, in SGR's form. */
export const MOUSE_ON = "\x1b[?1000h\x1b[?1006h";
export const MOUSE_OFF = "\x1b[?1000l\x1b[?1006l";
/** The other screen, without line wrapping; and back. */
export const ENTER = "\x1b[?1049h\x1b[?7l";
export const LEAVE = MOUSE_OFF + "\x1b[m\x1b[?7h\x1b[?25h\x1b[?1049l";
export const CLEAR = "\x1b[m\x1b[H\x1b[2J";
export const HIDE_CURSOR = "\x1b[?25l";
export const SHOW_CURSOR = "\x1b[?25h";
