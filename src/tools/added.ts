import { z } from 'zod';
import { rightTo, ToolGroup } from '../modes/mode';
import { proposeNewCell } from './new-cell';
import { Tool } from './tool';

const method = z.custom<(...args: unknown[]) => unknown>(
  value => typeof value === 'function',
  'must be a function'
);

const common = z.object({
  name: z.string().regex(/^[A-Za-z]\w{0,63}$/),
  description: z.string(),
  label: z.string(),
  parameters: z.looseObject({ type: z.literal('object') })
});
const writesCell = z.object({ language: z.string(), cell: method });
const runsItself = z.object({
  effect: z.enum(['read', 'edit', 'execute', 'external']),
  run: method
});

const GROUPS: Record<z.infer<typeof runsItself>['effect'], ToolGroup> = {
  read: 'read',
  edit: 'edit',
  execute: 'execute',
  external: 'browser'
};

/** Another extension's tool, as `tokens.ts` describes it. Throws if it is malformed. */
export function addedTool(given: object): Tool {
  const { name, description, label, parameters } = common.parse(given);
  const schema = z.fromJSONSchema({ properties: {}, ...parameters });
  if (!(schema instanceof z.ZodObject)) {
    throw new Error('The parameters must be a plain object.');
  }
  return {
    name,
    description,
    schema,
    ...('cell' in given ? cellTool(given, label) : functionTool(given, label))
  };
}

type Behaviour = Omit<Tool, 'name' | 'description' | 'schema'>;

function cellTool(given: object, title: string): Behaviour {
  const { language, cell } = writesCell.parse(given);
  return {
    group: 'execute',
    available: conditions => conditions.language === language,
    prepare: async (args, context) =>
      proposeNewCell(context, {
        title,
        code: z.string().parse(cell.call(given, args))
      })
  };
}

function functionTool(given: object, title: string): Behaviour {
  const { effect, run } = runsItself.parse(given);
  return {
    group: GROUPS[effect],
    effect,
    // What it edits is unknown, so a mode's pattern could not be enforced.
    available: ({ mode }) =>
      effect !== 'edit' || !rightTo(mode, 'edit')?.fileRegex,
    prepare: async (args, { signal, workspace }) => ({
      title,
      detail: `\`\`\`json\n${JSON.stringify(args, null, 2)}\n\`\`\``,
      outside: effect !== 'read',
      run: async () => ({
        text: z
          .string()
          .parse(
            await run.call(given, args, { notebook: workspace.path, signal })
          )
      })
    })
  };
}
