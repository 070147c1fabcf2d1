/** A recipe did not work. The message is for a model: the cause, and the fix where one is known. */
export class BuildFailure extends Error {}
