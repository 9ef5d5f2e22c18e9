import { z } from 'zod';
import { Refusal } from '../../base/errors';
import { approved } from '../read-approval';
import { defineTool } from '../tool';

export const createNotebook = defineTool({
  name: 'create_notebook',
  description: 'Create another notebook.',
  group: 'edit',
  schema: z.object({ path: z.string().min(1) }),
  async prepare(args, { workspace, trans }) {
    const given = args.path.endsWith('.ipynb')
      ? args.path
      : `${args.path}.ipynb`;
    const file = await workspace.files.resolve(given);
    const { path, kind, relative } = file;
    if (kind !== 'missing') {
      throw new Refusal(`${path} exists already. Choose another name.`);
    }
    return {
      title: trans.__('Create %1', path),
      changes: [{ kind: 'create-notebook', path }],
      run: async () => ({
        text: `Created ${path}, with a kernel of its own. To work in it, pass notebook="${relative}".`,
        files: file.inProject ? undefined : approved(file)
      })
    };
  }
});
