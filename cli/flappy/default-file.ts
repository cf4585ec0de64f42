import { COLOURED_SKINS } from "../../games/flappy/options.ts";

function fileWith(skins: string): string {
  return String.raw`# Flappy's settings, in Python syntax.
# A missing key takes its default.

# Looks. Any text will do, in colour too: "\033[42m \033[0m" is a green cell.
${skins}
blank_skin = " "    # empty space
v_border = ""       # the end of each row
h_border = "-"      # a cell of the floor

# Rules. If you change anything below, your games are not ranked.
width = 79          # columns in the field
height = 18         # rows in the field
high = 15           # the bird's starting height

# These four may be expressions in quotes, such as "20 + score / 2". They can read
# score, high, sum(checkerboard), start_time and time.time().
speed_v = 20        # ticks a second; the rolls move one column a tick
speed_h = 4         # the pace of falling and lifting
roll_range = 3      # a gap is 2 * roll_range - 1 cells
cooldown_tile = 16  # the fewest empty columns between rolls
`;
}

/** The text of a new ~/.1-o-flappy. */
export const DEFAULT_FILE: string = fileWith(
  `roll_skin = "${COLOURED_SKINS.roll_skin}"  # a cell of a roll
p_skin = "${COLOURED_SKINS.p_skin}"      # the bird`.replaceAll("\x1b", "\\033"),
);

/** The same file with uncoloured skins, so that every value is a default. Many players have it. */
export const PLAIN_FILE: string = fileWith(`roll_skin = "|"     # a cell of a roll
p_skin = "O"        # the bird`);
