import { type Frame, ink } from "../../games/core/frame.ts";

export const LOGO: Frame = [
  "",
  "  ┏━┓ ┏━┓ ┏━┓ ┏━┓ ╻ ┏━╸ ┏━┓",
  "  ┃   ┣━┛ ┃ ┃ ┃   ┃ ┗━┓ ┣━┛",
  "  ╹   ┗━╸ ┣━┛ ╹   ╹ ╺━┛ ┗━╸",
  "          ╹",
].map((line) => ink("green", line));
