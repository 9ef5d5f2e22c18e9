import { Attachment } from '../../task/attachment';
import { describeColumn, namesIn } from '../../workspace/columns';
import { Kernel, KernelUnavailable } from '../../notebook/kernel';
import { describeVariables } from '../../notebook/variables';
import { MentionSource } from './mention';

/** How long the menu waits for an idle kernel, in ms. It shows the other sources meanwhile. */
const PATIENCE = 5000;

/** A variable's description. It does not wait for a busy kernel. */
async function variableAttachment(
  kernel: Kernel,
  name: string,
  signal: AbortSignal
): Promise<Attachment> {
  const text = await described(kernel, name, async () => {
    const [description] = await describeVariables(kernel, [name], signal);
    if (!description?.found) {
      throw new Error(description?.text);
    }
    return description.text;
  });
  return { kind: 'variable', label: name, text };
}

async function described(
  kernel: Kernel,
  name: string,
  describe: () => Promise<string>
): Promise<string> {
  try {
    if (kernel.status === 'idle') {
      return await describe();
    }
  } catch (error) {
    if (!(error instanceof KernelUnavailable)) {
      throw error;
    }
  }
  return `${name} could not be inspected, since the kernel was not idle.`;
}

export const variableSource: MentionSource = {
  id: 'variables',

  async suggest(_, { workspace }) {
    const { summaries } = await namesIn(await workspace.notebook(), PATIENCE);
    return Object.entries(summaries)
      .map(([name, detail]) => ({
        key: name,
        kind: 'variable',
        label: name,
        detail
      }))
      .reverse();
  },

  async read(name, { workspace, signal }) {
    const { kernel } = await workspace.notebook();
    return [await variableAttachment(kernel, name, signal)];
  }
};

export const columnSource: MentionSource = {
  id: 'columns',

  async suggest(_, { workspace }) {
    const { columns } = await namesIn(await workspace.notebook(), PATIENCE);
    return Object.entries(columns)
      .reverse()
      .flatMap(([table, own]) =>
        own.map(({ name, type }) => ({
          key: `${table}\n${name}`,
          kind: 'column',
          label: `${table}.${name}`,
          detail: type
        }))
      );
  },

  async read(key, { workspace, signal }) {
    const [table = '', ...rest] = key.split('\n');
    const column = rest.join('\n');
    const { kernel } = await workspace.notebook();
    const values = await described(kernel, table, () =>
      describeColumn(kernel, table, column, signal)
    );
    const text = `The column ${JSON.stringify(column)} of ${table}, by itself:\n${values}`;
    return [{ kind: 'column', label: `${table}.${column}`, text }];
  }
};
