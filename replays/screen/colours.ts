/** The 16 basic terminal colours, in shades that are legible on the screen's dark background. */
const BASIC = `#20272a #ff7b72 #6ee787 #f2d16b #79b8ff #e79cff #66dbe0 #d9e2dc
  #8f9c96 #ffa8a1 #a5f5b6 #ffe9a3 #a9d1ff #f2c4ff #a6f0f3 #ffffff`.split(/\s+/);

/** Returns a colour of xterm's 256: the 16 basic colours, a 6×6×6 colour cube, and then greys. */
function indexed(index: number): string {
  if (index < 16) return BASIC[index];
  const cube = index - 16;
  const levels = index >= 232
    ? Array(3).fill(8 + 10 * (index - 232))
    : [36, 6, 1].map((unit) => Math.floor(cube / unit) % 6).map((n) => n && 55 + 40 * n);
  return `rgb(${levels})`;
}

/** Converts a cell's SGR parameters (the terminal's colour and style codes) to CSS properties. */
export function styleOf(parameters: string): Record<string, string> {
  const style: Record<string, string> = {};
  const codes = parameters.split(/[;:]+/).map(Number);
  let inverse = false;
  while (codes.length > 0) {
    const code = codes.shift()!;
    const digit = code % 10;
    const side = (code >= 40 && code < 50) || code >= 100 ? "backgroundColor" : "color";
    if (code === 1) style.fontWeight = "bold";
    else if (code === 2) style.opacity = "0.68";
    else if (code === 3) style.fontStyle = "italic";
    else if (code === 4) style.textDecoration = "underline";
    else if (code === 7) inverse = true;
    else if (code === 9) style.textDecoration = "line-through";
    else if (code === 38 || code === 48) {
      style[side] = codes.shift() === 5 ? indexed(codes.shift()!) : `rgb(${codes.splice(0, 3)})`;
    } else if (code >= 30) style[side] = BASIC[code >= 90 ? digit + 8 : digit];
  }
  const { color = "var(--phosphor)", backgroundColor = "var(--glass)" } = style;
  return inverse ? { ...style, color: backgroundColor, backgroundColor: color } : style;
}
