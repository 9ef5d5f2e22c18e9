import { z } from 'zod';
import { Findings, ResolvedPath } from '../../workspace/files';
import { existingPath, nameOf, pathBelow } from '../file-paths';
import { cautionFor, openCells, privateFileTest } from '../read-approval';
import { defineTool } from '../tool';
import { countFitting, PAGE_MARGIN } from './line-page';

const NAMED_UNREAD = 3;
const NARROW = 'Narrow the path or the pattern.';

export const searchFiles = defineTool({
  name: 'search_files',
  description: 'Search files and notebooks by Python regex.',
  schema: z.object({ pattern: z.string().min(1), path: z.string().optional() }),
  group: 'read',
  effect: 'read',
  async prepare({ pattern, path = '.' }, context) {
    const { workspace, signal, budget, trans } = context;
    const start = await existingPath(path, context);
    return {
      title: start.path
        ? trans.__('Search %1 for %2', start.path, pattern)
        : trans.__('Search files for %1', pattern),
      caution: await cautionFor(start, context),
      run: async () => {
        const found = without(
          privateFileTest(await openCells(workspace)),
          await workspace.files.search(start.path, pattern, signal)
        );
        return {
          text: describe(start, found, budget - PAGE_MARGIN),
          failed: found.cut === 'time' && found.matches.length === 0
        };
      }
    };
  }
});

/** Leaves out the matches in private files, and does not say so, which would tell that they matched. */
function without(
  isPrivate: (path: string) => boolean,
  found: Findings
): Findings {
  const matches = found.matches.filter(({ path }) => !path || !isPrivate(path));
  return { ...found, matches };
}

function describe(
  start: ResolvedPath,
  { matches, cut, unread, withheld }: Findings,
  tokens: number
): string {
  const rows = matches.map(({ path, cell, line, text }) => {
    const place = cell
      ? ` cell ${cell.id || `number ${cell.position}`} line ${line}`
      : `:${line}`;
    return `${pathBelow(start, path)}${place}: ${text}`;
  });
  const count = countFitting(rows, tokens);
  const over = cut === 'matches' ? 'over ' : '';
  const some = (paths: string[]): string =>
    `${paths.length}, such as ${paths
      .slice(0, NAMED_UNREAD)
      .map(path => pathBelow(start, path))
      .join(', ')}`;
  return [
    `Matching lines in ${nameOf(start)}: ${over}${rows.length}`,
    ...rows.slice(0, count),
    (over || count < rows.length) &&
      `[… only the first ${count} are shown. ${NARROW}]`,
    cut === 'time' &&
      `The search reached its time limit and is incomplete. ${NARROW} Avoid nested repeats such as (a+)+.`,
    unread.length > 0 && `Files that could not be read: ${some(unread)}`,
    withheld.length > 0 &&
      `Files that are searched only as the path, with the user's consent: ${some(withheld)}`
  ]
    .filter(Boolean)
    .join('\n');
}
