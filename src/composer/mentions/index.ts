import { cellSource } from './cells';
import { fileSource } from './files';
import { MentionSource } from './mention';
import { columnSource, variableSource } from './variables';

/** In the order of the menu. */
export const MENTION_SOURCES: readonly MentionSource[] = [
  cellSource,
  variableSource,
  columnSource,
  fileSource
];
