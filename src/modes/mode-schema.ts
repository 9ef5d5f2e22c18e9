import { z } from 'zod';
import { messageOf } from '../base/errors';
import { Translation } from '../base/translation';
import { GroupRight, Mode, ToolGroup } from './mode';

/**
 * The groups by their names in a file. Roo Code's `modes` needs no grant here, so it maps
 * to none.
 */
const GROUPS = new Map<string, ToolGroup | undefined>([
  ['read', 'read'],
  ['edit', 'edit'],
  ['execute', 'execute'],
  ['visualization', 'visualization'],
  ['data', 'data'],
  ['statistics', 'statistics'],
  ['browser', 'browser'],
  ['mcp', 'mcp'],
  ['command', 'execute'],
  ['modes', undefined]
]);

export const FIELDS = [
  'slug',
  'name',
  'roleDefinition',
  'description',
  'whenToUse',
  'customInstructions',
  'groups',
  'source'
];

export type ModeFields = Omit<Mode, 'source' | 'definedAt'>;

// A misspelt `fileRegex` must not quietly lift the limit, so options are strict.
const limit = z.strictObject({
  fileRegex: z.string().optional(),
  description: z.string().optional()
});
const groupEntry = z.union([
  z.string().transform(name => [name, undefined] as const),
  z.tuple([z.string(), limit.optional()])
]);

/** The right that an entry of `groups` gives, or what is wrong with it. */
function rightOf(
  entry: unknown,
  trans: Translation
): GroupRight | string | undefined {
  const parsed = groupEntry.safeParse(entry);
  if (!parsed.success) {
    return trans.__('A group is a name, or [name, {fileRegex, description}].');
  }
  const [written, options] = parsed.data;
  if (!GROUPS.has(written)) {
    const known = [...new Set(GROUPS.values())].filter(Boolean).join(', ');
    return trans.__('"%1" is not a group. Use one of: %2.', written, known);
  }
  try {
    new RegExp(options?.fileRegex ?? '');
  } catch (error) {
    return `${messageOf(error)}.`;
  }
  const name = GROUPS.get(written);
  return name && { name, ...options };
}

function groupsSchema(trans: Translation): z.ZodType<GroupRight[]> {
  return z
    .array(z.unknown(), trans.__('"groups" must be a list, such as [read].'))
    .transform((entries, context) => {
      const rights: GroupRight[] = [];
      entries.forEach((entry, index) => {
        const report = (message: string): void =>
          context.addIssue({ code: 'custom', message, path: [index] });
        const right = rightOf(entry, trans);
        if (typeof right === 'string') {
          report(right);
        } else if (right && rights.some(({ name }) => name === right.name)) {
          report(trans.__('The group "%1" is listed twice.', right.name));
        } else if (right) {
          rights.push(right);
        }
      });
      return rights;
    });
}

/** One entry of `customModes`, with messages for the person who wrote it. */
export function modeSchema(trans: Translation): z.ZodType<ModeFields> {
  const text = (field: string): z.ZodType<string> =>
    z
      .union([z.string(), z.number()], trans.__('"%1" must be text.', field))
      .nullish()
      .transform(value => String(value ?? '').trim());
  const required = (field: string): z.ZodType<string> =>
    text(field).refine(Boolean, trans.__('"%1" is missing or empty.', field));
  return z
    .object(
      {
        slug: required('slug').refine(
          slug => /^[a-z\d-]*$/i.test(slug),
          trans.__('A slug has only letters, digits and hyphens.')
        ),
        name: required('name'),
        roleDefinition: required('roleDefinition'),
        description: text('description'),
        whenToUse: text('whenToUse'),
        customInstructions: text('customInstructions'),
        groups: groupsSchema(trans)
      },
      trans.__('A mode needs slug, name, roleDefinition and groups.')
    )
    .transform(({ customInstructions, ...fields }) => ({
      ...fields,
      instructions: customInstructions
    }));
}
