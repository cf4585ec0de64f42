// Terminal escape codes.

/** Turns on reporting of mouse buttons, in SGR format. */
export const MOUSE_ON = "\x1b[?1000h\x1b[?1006h";
export const MOUSE_OFF = "\x1b[?1000l\x1b[?1006l";
/** Switches to the alternate screen, turns off line wrapping, and has pastes bracketed. */
export const ENTER_SCREEN = "\x1b[?1049h\x1b[?7l\x1b[?2004h";
/** Returns to the main screen, and resets the mouse, pastes, colours, wrapping and the cursor. */
export const LEAVE_SCREEN = MOUSE_OFF + "\x1b[?2004l\x1b[m\x1b[?7h\x1b[?25h\x1b[?1049l";
export const CLEAR = "\x1b[m\x1b[H\x1b[2J";
export const HIDE_CURSOR = "\x1b[?25l";
export const SHOW_CURSOR = "\x1b[?25h";
