import { CellResult, CodeCell } from './report';

/** nbclient's and nbval's tags. nbval also reads its own from comments, as in `# NBVAL_SKIP`. */
const TAGS = {
  skip: ['skip-execution', 'nbval-skip'],
  raises: ['raises-exception', 'nbval-raises-exception'],
  'ignore-output': ['nbval-ignore-output']
};
const COMMENT = /^[ \t]*#[ \t]*(NBVAL_\w+)[ \t]*$/gm;

export function isMarked(
  { tags, source }: CodeCell,
  mark: keyof typeof TAGS
): boolean {
  const comments = Array.from(source.matchAll(COMMENT), ([, name = '']) =>
    name.toLowerCase().replaceAll('_', '-')
  );
  return [...tags, ...comments].some(tag => TAGS[mark].includes(tag));
}

/** A cell's result until it has run. */
export function pending(cell: CodeCell): CellResult {
  const { id, position, source, tags, executionCount } = cell;
  const status = isMarked(cell, 'skip') ? 'skipped' : 'not-run';
  return { id, position, source, tags, executionCount, status };
}
