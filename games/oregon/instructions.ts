export const instructions = `\
Lead a family and a wagon 2040 miles to Oregon City, alive, within 19 turns of a fortnight each. You \
start with $700.

The panel at the top of the screen shows the date, the miles so far, your stocks and your cash. Under \
it is what has happened since your last answer, with what that changed, and then any menu.

Answer a menu with an item's number alone, such as "2". An item with no number cannot be chosen now. \
Answer a question about money with whole dollars in the range that it gives, such as "250". Answer the \
first question, about instructions, with "yes" or "no". Timed shots are fired for you.

You first say how good a shot you are. A worse shot is allowed more time, and loses nothing by it. \
Then you buy oxen, food, bullets, clothing and supplies, in that order. A dollar buys 50 bullets, or \
1 of anything else. Dearer oxen are faster. A fort sells all but oxen, and gives only 66 cents' worth \
for a dollar.

In each turn you may stop at a fort or hunt, either of which costs 45 miles. Then you eat 13, 18 or 23 \
food, and travel about 200 miles. A hunt needs 40 bullets, and brings up to about 60 food. If the menu \
says that it brings little, it brings half. Accidents and riders take stocks on the way. The mountains \
begin at mile 950, and each round of a blizzard there takes 25 food, 10 supplies and 300 bullets.

You die if you have under 14 food at mealtime, if a blizzard goes on after your food or supplies have \
run out, if an illness leaves you with under 10 supplies or a snakebite with none, if you need a \
doctor and lack $20, if hostile riders leave you with no bullets, or if the turns run out. Eating well \
makes illness milder, and under about 25 clothing the cold can make you ill.

Arriving scores 3000, plus 20 for each day to spare before 20 December, plus 1 for each dollar of cash, \
each unit of food, clothing and supplies, and every 50 bullets. A death scores 1 for each mile \
travelled, so any arrival beats any death.`;
