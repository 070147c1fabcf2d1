/** Something in the set-up that a person must put right. Its message names the cause and the fix. */
export class SetupError extends Error {}
