/** Who is playing an open game, and what for. The server sends it with every state. */
export interface GameContext {
  /** The slug of the challenge that this game is a round of. */
  challenge?: string;
}
