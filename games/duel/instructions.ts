export const instructions = `\
You and one opponent each hide tanks on a square board of your own, and then take turns to shoot. \
Destroy the other's tanks first, by hitting every cell of them. A tank covers two neighbouring cells, \
across or down. Tanks never move or overlap, but they may touch, and nobody is told when one is \
destroyed.

The screen shows two boards side by side, titled "Yours" and "Theirs". Yours is on the left while the \
tanks are placed, and theirs is on the left once the shooting starts. Rows have letters and columns \
have numbers. "~" is a cell that has not been shot, "!" is a hit, "X" is a miss, and "T" is a cell of \
one of your own tanks that has not been hit.

First you place your tanks, one in each answer. Give the tank's top or left cell, as a row letter and \
a column number, and its direction: "B4 across" covers B4 and B5, and "B4 down" covers B4 and C4. \
"random" places all that you have left. A tank that would run off the board or lie on another is \
refused.

Then you shoot at the board titled "Theirs". Answer with one of its "~" cells, such as "B4". A cell \
that is off the board, or that you have shot already, is refused. A hit gives no extra shot, and there \
is no limit on turns.

Chance picks who shoots first. The duel is judged only when both have had as many shots, so if both \
fleets fall in the same round, it is a draw. A win scores 1, a draw 0.5 and a loss 0. The answer \
"resign" loses at once.`;
