import type { Death, News } from "./state.ts";

const plain = (text: string): News => ["plain", text];
const good = (text: string): News => ["good", text];
const bad = (text: string): News => ["bad", text];

// Keep the lines that can appear together with a blizzard short, because that frame is nearly full.
export const NEWS = {
  setOut: plain("The wagon is loaded and the children counted. What cash is left goes in a sock."),
  hungry: bad("You can see the bottom of the flour barrel. Find food at once."),
  doctor: plain("A doctor calls, frowns, and sends in his bill."),
  fort: plain("The fort's trader is delighted to see you. He has no competitors."),
  fortLeft: plain("You rejoin the trail after the detour."),
  travel: plain("The oxen lean into the yoke for a fortnight."),

  breakdown: bad("A wheel parts company with the wagon. You talk it back on."),
  lameOx: bad("An ox pulls up lame, and will never be quite the same ox."),
  brokenArm: bad("Your daughter falls off the tailgate and needs a splint on her arm."),
  strayOx: bad("An ox resigns in the night and has to be fetched back."),
  lostSon: bad("The head count comes to four. Your son is found at dusk, with a frog."),
  badWater: bad("The water hole is ringed with bones. You look for another."),
  downpour: bad("It rains as if Noah were expected. Flour and powder turn to paste."),
  bandits: bad("Bandits step out from the rocks and take an interest in your luggage."),
  banditsBeaten: good("The bandits remember an appointment elsewhere."),
  robbed: bad("Out of bullets! They wound you, rifle the cash box and lead off an ox."),
  fire: bad("A spark finds the canvas. The wagon is briefly the best lit in the West."),
  fog: bad("Fog. You follow some fresh ruts, which prove to be your own."),
  snake: bad("A rattlesnake bites first and is shot second."),
  ford: bad("The ford is deeper than advertised. Dinner and laundry float off to sea."),
  wolves: bad("Yellow eyes ring the camp. Wolves, and they have not dined."),
  mauled: bad("Wolves rush the camp. With so few bullets, you are badly mauled."),
  wolvesBeaten: good("The pack scatters with only a mouthful."),
  wolvesSlow: bad("Too slow: the wolves sample both the larder and the wardrobe."),
  warm: good("A bitter cold sets in. You are glad of every blanket you bought."),
  cold: bad("A bitter cold sets in, and you are dressed for June."),
  hail: bad("Hailstones the size of hens' eggs drum the wagon to splinters."),
  guides: good("Native people, who know this country, show you where to find food."),

  mildIllness: bad("A cough goes round the family."),
  badIllness: bad("A fever puts you all to bed."),
  graveIllness: bad("Grave illness. Only a doctor will do."),

  hostileRiders: bad("Riders on the skyline, rifles out. They look hostile."),
  friendlyRiders: good("Riders on the skyline, waving their hats. They look friendly."),
  fled: plain("You gallop, so far as oxen do."),
  attackedFriends: bad("You open fire on a social call."),
  leftAlone: plain("They nod, and ride on by."),
  harried: bad("They harry you all the afternoon."),
  charge: plain("You snatch up the rifle and go out to meet them."),
  circle: plain("You form a circle, which is hard with one wagon."),
  routed: good("They scatter like quail."),
  sluggish: bad("A sluggish fight, but they tire of it."),
  stabbed: bad("One has a knife. You need a doctor."),
  provedHostile: plain("Those riders were hostile, sure enough."),
  provedFriendly: plain("Those riders were friendly, as it turns out."),

  southPass: plain("You climb to South Pass, the roof of the continent."),
  passClear: good("Not a flake of snow. Nobody at home will believe it."),
  rugged: bad("Rugged country: the trail is mostly uphill and partly rumour."),
  damaged: bad("The wagon meets a boulder, and the boulder wins."),
  lostTrail: bad("Your short cut ends at a cliff with a lovely view."),
  blizzard: bad("BLIZZARD! You can no longer see the front of the oxen."),
  storm: bad("The snow keeps coming."),
  stormClears: good("The sky clears, and you dig out the wagon."),
  drivenBack: bad("You stumble out of the storm on the side where you went in."),

  arrived: good("OREGON CITY! Two thousand and forty miles, and not one more."),
} satisfies Record<string, News>;

/**
 * The text shown in place of `NEWS.storm` in each round of a blizzard. Each must fit on one line
 * together with the round's losses.
 */
export const STORM_ROUNDS = [
  NEWS.storm[1],
  "The drifts reach the axles.",
  "You burn the second chair.",
  "The coffee freezes solid.",
  "The wind takes the canvas.",
  "You burn the first chair.",
  "Nobody has feet any more.",
  "The oxen are two mounds.",
  "You forget what green was.",
  "It cannot last. It does.",
];

/** The noise of a shot, from the best grade to the worst. */
export const GUNSHOTS: readonly News[] = [
  good("*** CRACK! ***"),
  good("** KA-BLAM! **"),
  plain("* Bang. *"),
  plain("... er ... pop."),
  bad("... ... click."),
];

export const DEATHS: Readonly<Record<Death, News>> = {
  starved: bad("The last biscuit is divided five ways. You have starved."),
  no_supplies: bad("The medicine chest has nothing left that helps. Sickness takes you."),
  no_doctor: bad("The doctor wants $20 in advance. You die owing him nothing."),
  snakebite: bad("You have nothing to treat the bite. The snake has the last word."),
  massacre: bad("Your bullets ran out before the riders did. Nobody survives."),
  winter: bad("Winter closes the trail with you still on it. You will be found in May."),
};

/** The phrase for each cause of death in the letter of condolence. */
const EUPHEMISMS: Readonly<Record<string, string>> = {
  starved: "permanent loss of appetite",
  no_supplies: "final indisposition",
  no_doctor: "saving on medical fees",
  snakebite: "dispute with a reptile",
  massacre: "difference with the riders",
  winter: "extended winter holiday",
} satisfies Record<Death, string>;

export function condolenceLetter(death: string): string {
  return `We note with regret your ${EUPHEMISMS[death]}. A minister has been engaged, and the ` +
    "funeral will be as handsome as your effects allow. Your aunt, who said all along that she " +
    "did not like it, has been told by telegram. Kindly remit $4.50 for the telegram.";
}

export function welcomeLetter(date: string): string {
  return `I am informed that you reached Oregon City on ${date}. Accept my warmest wishes, and ` +
    "those of a nation that did not really expect it. May your fields prosper, and may your " +
    "oxen never be asked to go anywhere again.";
}

export const INSTRUCTIONS: readonly News[] = [
  "Take a family of five from Independence, Missouri, to Oregon City: 2040 miles,",
  "five or six months. You saved $900, and the wagon has left you $700 to buy:",
  "  Oxen      $200 to $300. The more you pay, the faster they pull.",
  "  Food      Those who eat well get over their illnesses more easily.",
  "  Bullets   50 for $1. For hunting, and for bandits, wolves and riders.",
  "  Clothing  The mountains are cold, and they tear it besides.",
  "  Supplies  Medicine and spare parts. Run low and a fever is fatal.",
  "All but bullets are counted in dollars' worth. Keep some cash for doctors and",
  "for forts, which charge more than Missouri does. Hunting brings in food.",
  "To shoot, wait for the signal and press Space or Enter. Quicker is better.",
  "Arriving earns 3000 points, 20 more for each day to spare before 20 December,",
  "and 1 for each dollar's worth of cash and stores. The dead get 1 for each mile.",
].map(plain);
