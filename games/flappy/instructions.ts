export const instructions = `\
Fly a bird through the gaps in walls, called rolls. Each roll that you pass scores 1 point. The game \
ends when you hit a roll or fall below the field, so stay alive for as long as you can.

The first line of the screen is a title bar with the score. Under it is the field, and under that, by \
default, a floor of "-". The bird, by default "O", stays in the first column. A roll is a column, by \
default of "|", with one gap, which is blank. The rolls move one column to the left at each step, and \
the bird must be in one of the gap's rows when a roll reaches its column. Only that step counts. You \
may fly above the field, but the bird is not drawn there.

Answer each step with one word: "flap" or "wait". The prompt names keys, but those are for a person at \
a keyboard.

A flap lifts the bird by 3 rows in all: 1 at once, and 2 more soon after. You cannot stop it. A flap \
during that rise is kept, and lifts the bird by another 3 rows when the rise ends. All the time the \
bird also falls, a row at a time, and faster the longer ago it flapped. At the default speeds, \
"Speed v20 h4" in the title bar, a rise takes 3 steps, and the falls come every 5 steps after a flap, \
and then quicken to nearly one a step. So flap once when the bird is a row or two below the middle of \
the next gap, and wait for the rise to end before you decide again.`;
