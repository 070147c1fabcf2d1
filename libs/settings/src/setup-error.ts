/** Something in the set-up that a person must put right. Its message names the cause and the fix. */
export class SetupError extends Error {}

export const NO_KEY =
  'ANTHROPIC_API_KEY is not set where the workers run. Set it there, and start them again.';
