// The text and pictures for each animal that can be hunted.

import { ANTLERS, BEAR, BUFFALO, FOWL, type Picture } from "./pictures.ts";
import { MOUNTAINS_MILE, type News } from "./state.ts";
import type { OregonView } from "./view.ts";

/** The picture and messages for one animal. The food gained depends on the shot, not the animal. */
interface Quarry {
  readonly picture: Picture;
  readonly stalk: News;
  readonly bigKill: News;
  readonly fairKill: News;
  readonly miss: News;
}

function quarry(picture: Picture, stalk: string, big: string, fair: string, miss: string): Quarry {
  return {
    picture,
    stalk: ["plain", stalk],
    bigKill: ["good", big],
    fairKill: ["good", fair],
    miss: ["bad", miss],
  };
}

export const ON_THE_PLAINS = [
  quarry(
    BUFFALO,
    "You creep upwind through the long grass. A brown hill raises its head.",
    "A buffalo! It takes all five of you to carry the best of it home.",
    "An old buffalo, mostly sinew. Still, it is supper.",
    "Supper strolls over the ridge without a backward look.",
  ),
  quarry(
    ANTLERS,
    "You tie a rag to the ramrod and wave it. An antelope comes to inquire.",
    "A fat buck, and a lesson to the children about curiosity.",
    "An antelope, and not the fattest. The fattest was quicker.",
    "The antelope concludes its inquiry and leaves for the horizon.",
  ),
  quarry(
    FOWL,
    "You lie in the reeds by the river, getting damp. Geese are coming in.",
    "It rains geese. There will be pillows as well as dinner.",
    "A few geese, and you have to wade for them.",
    "The geese pass remarks, and fly on.",
  ),
];

export const IN_THE_MOUNTAINS = [
  quarry(
    ANTLERS,
    "You follow fresh tracks into the pines. One of the branches is an elk.",
    "A bull elk! The antlers will do to dry the washing on.",
    "A thin elk, shot a long way downhill from the wagon.",
    "The elk goes back to being part of the forest.",
  ),
  quarry(
    BEAR,
    "You find a berry patch. So has a bear.",
    "Bear steaks, with berries.",
    "A small bear. You do not stay to meet the family.",
    "You let the bear have the berries, and your hat.",
  ),
  quarry(
    FOWL,
    "Something clucks in the sagebrush. Several things, in fact.",
    "Grouse by the armful. They stood in line for it.",
    "Some grouse, which taste strongly of sagebrush.",
    "The grouse go up like a dropped tray, and are gone.",
  ),
];

/** Picks the animal from the turn and the mileage, so that hunts vary without using a draw. */
export function quarryAt({ turn, mileage }: Pick<OregonView, "turn" | "mileage">): Quarry {
  const quarries = mileage > MOUNTAINS_MILE ? IN_THE_MOUNTAINS : ON_THE_PLAINS;
  return quarries[Math.abs(turn + mileage) % quarries.length];
}

/** Returns whether a hunt here brings only half the food. */
export function isScarce(place: Pick<OregonView, "hardHunting" | "mileage">): boolean {
  return place.hardHunting && place.mileage > MOUNTAINS_MILE;
}
