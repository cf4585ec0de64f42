import { type Frame, ink } from "../../games/frame.ts";

export const LOGO: Frame = [
  "",
  "  ┏━┓ ┏━┓ ┏━┓ ┏━┓ ╻ ┏━╸ ┏━┓",
  "  ┃   ┣━┛ ┃ ┃ ┃   ┃ ┗━┓ ┣━┛",
  "  ╹   ┗━╸ ┣━┛ ╹   ╹ ╺━┛ ┗━╸",
  "          ╹",
].map((line) => ink("green", line));
