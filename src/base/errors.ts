/** A call that cannot be served as asked. Its message tells the model what to do instead. */
export class Refusal extends Error {}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
