import { fingerprint } from '../base/fingerprint';

export const PRIVATE_TAG = 'sidecell-private';
/** The key in a cell's metadata that says its results may go to the model. */
export const SHARED_KEY = 'sidecell_shared';

/** Whether a cell with this metadata is hidden from the model. */
export function isPrivate({ tags }: { tags?: unknown }): boolean {
  return Array.isArray(tags)
    ? tags.includes(PRIVATE_TAG)
    : tags === PRIVATE_TAG;
}

/** The value of `SHARED_KEY`. It names the source, so that an edit cannot borrow the user's consent. */
export function sharingOf(source: string): string {
  return fingerprint(source);
}

export function isShared(sharing: unknown, source: string): boolean {
  return sharing !== undefined && sharing === sharingOf(source);
}
