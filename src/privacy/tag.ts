export const PRIVATE_TAG = 'sidecell-private';

/** Whether a cell with this metadata is hidden from the model. */
export function isPrivate({ tags }: { tags?: unknown }): boolean {
  return Array.isArray(tags)
    ? tags.includes(PRIVATE_TAG)
    : tags === PRIVATE_TAG;
}
