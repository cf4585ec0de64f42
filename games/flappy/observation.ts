export const observation = undefined;
