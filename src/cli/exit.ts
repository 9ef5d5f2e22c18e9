export const EXIT = { done: 0, failed: 1, usage: 2, waits: 3 } as const;
export type ExitStatus = (typeof EXIT)[keyof typeof EXIT];

/** The command was given something that it cannot work with. */
export class UsageError extends Error {}
