// Replaces a built-in game's instructions in a page's script. Only bots read them.

export const instructions = undefined;
