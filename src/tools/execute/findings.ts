import { countTokens, cutMiddle, fairShare } from '../../base/budget';
import { firstLine } from '../../base/plain-text';
import { cellLine } from '../../describe/cell-line';
import { shownSource } from '../../describe/cell-text';
import { maskText } from '../../privacy/secrets';
import { Finding, Findings } from '../../task/findings';
import { abridged } from '../../verify/compare';
import { CellResult, DiffLine } from '../../verify/report';
import { Notebook } from '../../workspace/workspace';

const SIGNS = { same: ' ', added: '+', removed: '-' };
const MOST = { cells: 8, ids: 40, warnings: 3, characters: 300 };

export type Compared = Pick<
  CellResult,
  'id' | 'difference' | 'values' | 'warnings'
>;

/** The cells that differ or warned, without what is private or secret. */
export function findingsIn(
  compared: readonly Compared[],
  notebook: Notebook
): Finding[] {
  const cells = new Map(notebook.cells().map(cell => [cell.id, cell]));
  // Shielding looks at the whole notebook, so it is kept to the lines that are shown.
  const detailed = compared.filter(it => it.difference).slice(0, MOST.cells);
  const linesOf = (it: Compared): DiffLine[] | undefined =>
    detailed.includes(it)
      ? shieldedLines(it.difference?.lines ?? [], it.id, notebook)
      : [];
  return compared
    .filter(it => it.difference ?? it.values ?? it.warnings?.length)
    .map(it => ({
      id: it.id,
      start: cellLine(shownSource(cells.get(it.id)?.source ?? '')),
      differs: Boolean(it.difference ?? it.values),
      lines: abridged(linesOf(it) ?? []),
      images: it.difference?.images.length ?? 0,
      warnings: (it.warnings ?? [])
        .slice(0, MOST.warnings)
        .map(text => shielded(text, it.id, notebook) ?? '(private)')
        .map(text => firstLine(text.replace(/\s+/g, ' '), MOST.characters))
    }));
}

/** Cells that differ come before those that only warned. */
export function forCard(
  found: readonly Finding[],
  notebook: string | undefined
): Findings | undefined {
  const cells = found
    .toSorted((a, b) => Number(b.differs) - Number(a.differs))
    .slice(0, MOST.cells);
  const more = found.length - cells.length;
  return cells.length > 0 ? { notebook, cells, more } : undefined;
}

/** Undefined for a private cell. */
export function shieldedLines(
  lines: readonly DiffLine[],
  id: string,
  notebook: Notebook
): DiffLine[] | undefined {
  const text = lines.map(line => ('text' in line ? line.text : '')).join('\n');
  const texts = shielded(text, id, notebook)?.split('\n');
  return (
    texts &&
    lines.map((line, index) =>
      'text' in line ? { ...line, text: texts[index] ?? '' } : line
    )
  );
}

/** Any line may be from a warning that quotes a private cell. Undefined if the cell itself is private. */
function shielded(
  text: string,
  id: string,
  notebook: Notebook
): string | undefined {
  const [shown] = notebook.shield(id, [
    { output_type: 'stream', name: 'stderr', text }
  ]);
  return shown?.output_type === 'stream' ? maskText(shown.text) : undefined;
}

export function signedLine(line: DiffLine): string {
  return line.kind === 'gap' ? '…' : `${SIGNS[line.kind]} ${line.text}`;
}

/** Each warning once, with the cells that gave it. */
export function warningTexts(
  found: readonly Finding[],
  short: (id: string) => string
): string[] {
  const all = [...new Set(found.flatMap(it => it.warnings))];
  const cellsWith = (some: string[]): string =>
    namesOf(
      found.filter(it => it.warnings.some(text => some.includes(text))),
      short
    );
  const rest = all.slice(MOST.cells);
  return [
    ...all
      .slice(0, MOST.cells)
      .map(text => `${cellsWith([text])} warned: ${text}`),
    ...(rest.length > 0 ? [`${cellsWith(rest)} gave other warnings.`] : [])
  ];
}

/** The warnings and the changed lines of a run, for the model. */
export function describeFindings(
  found: readonly Finding[],
  short: (id: string) => string,
  budget: number
): string {
  const differing = found.filter(it => it.differs);
  const rest = differing.slice(MOST.cells);
  const texts = [
    ...differing.slice(0, MOST.cells).map(it => changeText(it, short)),
    ...(rest.length > 0 ? [`Also changed: ${namesOf(rest, short)}.`] : []),
    ...warningTexts(found, short)
  ];
  const share = fairShare(budget, texts.map(countTokens));
  return texts.map(text => cutMiddle(text, share)).join('\n');
}

function changeText(
  { id, lines, images }: Finding,
  short: (id: string) => string
): string {
  return [
    `Cell ${short(id)} changed (- before, + now):`,
    ...lines.map(signedLine),
    ...(images > 0 ? ['[An image differs]'] : [])
  ].join('\n');
}

function namesOf(
  cells: readonly Finding[],
  short: (id: string) => string
): string {
  const ids = cells.slice(0, MOST.ids).map(({ id }) => short(id));
  const more = cells.length - ids.length;
  return `${cells.length > 1 ? 'Cells' : 'Cell'} ${ids.join(', ')}${more > 0 ? ` and ${more} more` : ''}`;
}
