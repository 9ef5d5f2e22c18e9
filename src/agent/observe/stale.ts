import { tellFigures } from '../../figures/told';
import { StaleText } from '../../figures/tracker';
import { Cell } from '../../notebook/cell';
import { shortIds } from '../../notebook/cell-ids';
import { Dataflow } from '../../staleness/dataflow';
import { Cause } from '../../staleness/staleness';
import { firstLine } from '../../base/plain-text';

const STALE_TOLD = 6;
const MISSING_TOLD = 3;
const LONGEST_NAME = 30;

/** A line each for the outdated modules, the stale cells, the stale Markdown and the missing names. The names in private cells are left out. */
export function staleLines(
  flow: Dataflow,
  texts: readonly StaleText[],
  cells: readonly Cell[]
): string {
  const short = shortIds(cells);
  const hidden = new Set(cells.filter(it => it.private).map(it => it.id));
  const stale = [...flow.stale].map(([id, cause]) =>
    hidden.has(id) ? short(id) : `${short(id)} (${causeText(cause, short)})`
  );
  const missing = [...flow.missing]
    .filter(([id]) => !hidden.has(id))
    .flatMap(([id, names]) =>
      names.map(({ name, below }) => {
        const why = below
          ? ` before ${short(below)} defines it`
          : ', which no cell above defines';
        return `${short(id)} uses ${firstLine(name, LONGEST_NAME)}${why}`;
      })
    );
  const quoting = texts.flatMap(text => {
    const figures = tellFigures(text, cells);
    return figures ? `${short(text.id)} (${figures})` : [];
  });
  return [
    outdatedLine(flow.outdated),
    line('Stale cells', stale, STALE_TOLD),
    line('Markdown with outdated figures', quoting, STALE_TOLD),
    line('Would fail in a new kernel', missing, MISSING_TOLD)
  ]
    .filter(Boolean)
    .join('\n');
}

function outdatedLine(files: readonly string[]): string {
  return files.length > 0
    ? `The kernel still runs the old code of ${files.slice(0, STALE_TOLD).join(', ')}. To reload it and rerun what uses it: run_notebook with scope "stale".`
    : '';
}

function causeText(cause: Cause, short: (id: string) => string): string {
  if (cause.kind === 'edited') {
    return 'edited since it ran';
  }
  if (cause.kind === 'module') {
    return `${cause.file} changed since it ran`;
  }
  const name = firstLine(cause.name, LONGEST_NAME);
  if (cause.kind === 'deleted') {
    return `${name} from deleted code`;
  }
  if (cause.kind === 'repeated') {
    return `${name} was already changed by its own earlier run`;
  }
  const how = {
    rerun: ', run since',
    pending: '',
    'out-of-order': ', out of order'
  };
  return `${name} from ${short(cause.from)}${how[cause.kind]}`;
}

function line(title: string, items: string[], most: number): string {
  const more = items.length > most ? `; ${items.length - most} more` : '';
  return items.length > 0
    ? `${title}: ${items.slice(0, most).join('; ')}${more}`
    : '';
}
