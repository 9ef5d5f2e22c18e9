import { z } from 'zod';
import { Refusal } from '../../base/errors';
import { withUnixLineEnds } from '../../workspace/files';
import { restoreHidden } from '../../privacy/stand-ins';
import { nameOf } from '../file-paths';
import { defineTool } from '../tool';
import {
  mayEditFiles,
  proposeFileChange,
  refuseNotebook,
  unchangedText
} from './file-change';

export const writeFile = defineTool({
  name: 'write_file',
  description: 'Create a text file, or replace one you have read.',
  schema: z.object({ path: z.string(), content: z.string() }),
  group: 'edit',
  effect: 'edit',
  available: mayEditFiles,
  async prepare({ path, content }, context) {
    const file = await context.workspace.files.resolve(path);
    if (file.kind === 'folder' || /[\\/]$/.test(path)) {
      throw new Refusal(`${nameOf(file)} names a folder. Give a file's path.`);
    }
    refuseNotebook(file);
    const before =
      file.kind === 'file' ? await unchangedText(file, context) : null;
    if (before && !context.seen.files.has(file.path)) {
      throw new Refusal(
        `${nameOf(file)} exists, and you have not read it. Read it with read_file first, or choose another name.`
      );
    }
    // A file that exists keeps its own line ends.
    const after =
      before === null
        ? content
        : restoreHidden(withUnixLineEnds(content), before);
    const lines = after.match(/\n|.$/g)?.length ?? 0;
    const report = `: ${lines} ${lines === 1 ? 'line' : 'lines'}.`;
    return proposeFileChange(
      file,
      { before, after, known: true, report },
      context
    );
  }
});
