import { z } from 'zod';
import { Translation } from '../base/translation';
import { Source } from './source';

const skipReason = z.enum([
  'litter',
  'empty',
  'duplicate',
  'superseded',
  'no-skill',
  'no-command',
  'binary',
  'not-a-file',
  'too-large',
  'too-many',
  'too-deep',
  'outside',
  'private',
  'broken-link',
  'unreadable'
]);
type SkipReason = z.infer<typeof skipReason>;

/** A file as the companion found it: with its text, or with the reason why it was skipped. */
export const found = z.object({
  scope: z.enum(['user', 'project']),
  path: z.string(),
  /** The folder that the file applies to, relative to the server root. */
  folder: z.string(),
  kind: z.enum([
    'rules',
    'agents',
    'modes',
    'system-prompt',
    'skills',
    'commands',
    'ignore'
  ]),
  mode: z.string().nullable(),
  text: z.string().nullable(),
  skipped: skipReason.nullable(),
  detail: z.string()
});
export type Found = z.infer<typeof found>;

export function sourceOf({ scope, path }: Source): Source {
  return { scope, path };
}

const BY_DESIGN: SkipReason[] = [
  'litter',
  'empty',
  'duplicate',
  'superseded',
  'no-skill',
  'no-command'
];

/** Whether the user probably meant a skipped file to load, unlike an image among the rules. */
export function isMissed({ skipped, kind, path }: Found): boolean {
  if (skipped === 'binary' && kind === 'rules') {
    return /(\.(md|txt|xml)|rules(-[^./]+)?)$/i.test(path);
  }
  return !!skipped && !BY_DESIGN.includes(skipped);
}

export function whySkipped(
  reason: SkipReason,
  detail: string,
  trans: Translation
): string {
  const sentences: Record<SkipReason, string> = {
    litter: trans.__('A hidden, backup or system file.'),
    empty: trans.__('The file is empty.'),
    duplicate: trans.__('Already read as %1.', detail),
    superseded: trans.__('%1 is read instead.', detail),
    'no-skill': trans.__('Not a folder that holds a SKILL.md.'),
    'no-command': trans.__('Not a Markdown file (.md).'),
    binary: trans.__('Not a text file.'),
    'not-a-file': trans.__('Not a regular file.'),
    'too-large': trans.__('Larger than the limit of %1 KB.', detail),
    'too-many': trans.__(
      'Past the limit of 200 files: %1 and those after it were not read.',
      detail
    ),
    'too-deep': trans.__('Behind more than 5 links.'),
    outside: trans.__(
      'A link that leads outside the server root and your Jupyter config folder.'
    ),
    private: trans.__('It is, or leads to, a file that may hold secrets.'),
    'broken-link': trans.__('A link that leads nowhere.'),
    unreadable: trans.__('It could not be read: %1.', detail)
  };
  return sentences[reason];
}
