import { z } from 'zod';
import { cutMiddle } from '../../base/budget';
import { Refusal } from '../../base/errors';
import { withUnixLineEnds } from '../../workspace/files';
import { maskSecrets } from '../../privacy/secrets';
import { differingSpan, replaceOnce } from '../../workspace/replace';
import { existingFile } from '../file-paths';
import { requireRead } from '../read-approval';
import { defineTool } from '../tool';
import {
  mayEditFiles,
  proposeFileChange,
  refuseNotebook,
  unchangedText
} from './file-change';

const SHOWN_TOKENS = 200;

export const editFile = defineTool({
  name: 'edit_file',
  description: 'Replace exact, unique text in a file.',
  schema: z.object({ path: z.string(), find: z.string(), replace: z.string() }),
  group: 'edit',
  effect: 'edit',
  available: mayEditFiles,
  async prepare({ path, find, replace }, context) {
    const file = await existingFile(path, context);
    refuseNotebook(file);
    await requireRead(file, 'read_file', context);
    const before = await unchangedText(file, context);
    const after = replaceOnce(
      before,
      withUnixLineEnds(find),
      withUnixLineEnds(replace)
    );
    if (after === before) {
      throw new Refusal('`find` and `replace` are the same: nothing to do.');
    }
    const known = context.seen.files.has(file.path);
    const report = describeEdit(before, after);
    return proposeFileChange(file, { before, after, known, report }, context);
  }
});

/** The changed lines as they now read, with one more on each side. */
function describeEdit(before: string, after: string): string {
  const { start, text } = differingSpan(before, after);
  const first = after.slice(0, start).split('\n').length;
  const from = Math.max(0, first - 2);
  const lines = maskSecrets(after)
    .split('\n')
    .slice(from, first + text.split('\n').length);
  return `. From line ${from + 1} it now reads:\n${cutMiddle(lines.join('\n'), SHOWN_TOKENS)}`;
}
