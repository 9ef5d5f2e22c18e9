import { z } from 'zod';
import { CELL_TYPES } from '../notebook/cell';
import { firstLine } from '../base/plain-text';
import { Translation } from '../base/translation';
import { Command } from './command';
import { splitFrontMatter } from './front-matter';
import { Mode } from './mode';
import { Fault } from './source';

const LINE_LENGTH = 100;

const line = z
  .union([z.string(), z.number()])
  .nullish()
  .transform(value => firstLine(`${value ?? ''}`, LINE_LENGTH) || undefined);

const commandFields = z.object({
  label: line,
  description: line,
  mode: line,
  // YAML reads the customary `argument-hint: [file]` as a list.
  'argument-hint': z.union([
    line,
    z.array(z.string()).transform(words => `[${words.join(', ')}]`)
  ]),
  cells: z.enum([...CELL_TYPES, 'any']).nullish()
});

/** Parses the command file at `path`. The command is named after the file. */
export function parseCommand(
  text: string,
  path: string,
  modes: readonly Mode[],
  trans: Translation
): { command?: Omit<Command, 'source'>; fault?: Fault } {
  const { fields, body, fault } = splitFrontMatter(text);
  const failure = (reason: string): { fault: Fault } => ({
    fault: fault ?? { line: 1, reason }
  });
  const { data, error } = commandFields.safeParse(fields);
  if (fault || !data) {
    const field = error?.issues[0]?.path[0];
    return failure(
      field === 'cells'
        ? trans.__('"cells" must be code, markdown, raw or any.')
        : trans.__('"%1" must be text.', field)
    );
  }
  const { label, description, mode, cells } = data;
  if (mode && !modes.some(({ slug }) => slug === mode)) {
    return failure(trans.__('There is no mode "%1".', mode));
  }
  if (!body) {
    return failure(trans.__('Write the prompt below the front matter.'));
  }
  const stem = path.replace(/^.*\/|\.md$/gi, '');
  const command = {
    name: stem.trim().replace(/\s+/g, '-').toLowerCase(),
    label: label ?? stem,
    description: description ?? firstLine(body, LINE_LENGTH),
    argumentHint: data['argument-hint'],
    cells: cells ?? undefined,
    mode,
    body
  };
  return { command };
}
