export const instructions = `\
Tanks are hidden on a square board. Hit every cell of every tank before your turns run out. A tank \
covers two neighbouring cells, across or down. Tanks never move or overlap, but they may touch, and \
you are not told when one is destroyed.

The board's rows have letters and its columns have numbers. "~" is a cell that has not been shot, "!" \
is a hit and "X" is a miss. Beside the board are the number of tanks, the turns left, the hits and the \
score. After a shot, the last line says what it did.

Answer with one cell: its row letter and then its column number, such as "B4". Every shot takes a \
turn, even one that is off the board or at a cell that you have shot already. If you give a row letter \
alone, you are asked next for the column, and must then give only its number.

Each hit scores the points that are shown beside the score, whether you win or lose. A miss costs \
only its turn, and spare turns earn nothing.

If the screen mentions a nuke, one empty cell hides it. Shooting it also shoots the eight cells around \
it, in the same turn, and leaves a "*".`;
