import { isObject, parseJson } from '../../base/json';
import { Translation } from '../../base/translation';
import { cellLine } from '../../describe/cell-line';
import { Cell } from '../../notebook/cell';
import { ToolCall } from '../../task/message';
import { toolLabel } from './call-words';
import { argumentsOf } from './partial-call';

type Arguments = Record<string, unknown>;

/** A title, and the arguments that it accounts for. */
type Title = [text: string, ...said: string[]];

export interface Detail {
  label: string;
  value: string;
}

/** A call that its tool has not prepared. It can be approved as it is, so no argument is left out. */
export interface Phrase {
  /** Undefined for a tool from elsewhere. */
  title?: string;
  details: Detail[];
}

interface Surroundings {
  trans: Translation;
  /** The text that the card shows as code. */
  shown?: string;
  /** Those of the task's notebook. */
  cells?: readonly Cell[];
}

/** What a call asks for, in the user's words where Sidecell knows the tool. */
export function phraseOf(
  call: ToolCall,
  { trans, shown, cells = [] }: Surroundings
): Phrase {
  const args = argumentsOf(call.arguments);
  const given = Object.entries(args).filter(([, value]) => value !== shown);
  const label = toolLabel(call.name, trans);
  if (!label) {
    const details = given.map(([label, it]) => ({ label, value: plain(it) }));
    return { details };
  }
  const [title, ...said] = titleOf(call.name, args, trans) ?? [label];
  const labels = labelsIn(trans);
  const details = given
    .filter(([name]) => !said.includes(name))
    .flatMap(unpacked)
    .filter(([, value]) => value !== null)
    .map(([name, value]) => ({
      label: labels.get(name) ?? name,
      value: ['cell_id', 'cell_ids', 'after'].includes(name)
        ? cellsText(value, args.notebook ? [] : cells, trans)
        : valueText(value, trans)
    }));
  return { title, details };
}

function titleOf(
  tool: string,
  args: Arguments,
  trans: Translation
): Title | undefined {
  const { path, data, variable } = args;
  if (tool === 'run_notebook') {
    return runTitle(args, trans);
  }
  const titles: Record<string, Title> = {
    create_notebook: [trans.__('Create %1', path), 'path'],
    create_visualization: [trans.__('Chart %1', data), 'data'],
    display_image: [trans.__('Show %1', path), 'path'],
    edit_file: [trans.__('Edit %1', path), 'path'],
    export_data: [trans.__('Export %1 to %2', data, path), 'data', 'path'],
    list_files: [trans.__('List %1', path), 'path'],
    profile_data: [trans.__('Profile %1', data), 'data'],
    read_dataframe: variable
      ? [trans.__('Load %1 as %2', path, variable), 'path', 'variable']
      : [trans.__('Preview %1', path), 'path'],
    read_file: [trans.__('Read %1', path), 'path'],
    statistical_test: [trans.__('Test %1', data), 'data'],
    transform_data: [trans.__('Transform %1', data), 'data'],
    write_file: [trans.__('Write %1', path), 'path']
  };
  const [, ...said] = titles[tool] ?? [];
  const isWhole = said.every(name => typeof args[name] === 'string');
  return isWhole ? titles[tool] : undefined;
}

function runTitle(
  { scope, restart }: Arguments,
  trans: Translation
): Title | undefined {
  const text = new Map<unknown, string>([
    ['all', trans.__('Run all cells')],
    ['stale', trans.__('Run the stale cells')],
    ['above', trans.__('Run the cells above the active one')],
    ['below', trans.__('Run the active cell and those below')],
    ['verify', trans.__('Verify the notebook in a clean kernel')]
  ]).get(scope ?? 'all');
  // Verifying never restarts the user's kernel.
  const restarts = restart && scope !== 'verify';
  if (!text) {
    return undefined;
  }
  return restarts ? [text, 'scope'] : [text, 'scope', 'restart'];
}

/** Options and steps get a line each. They may have come as JSON text. */
function unpacked([name, value]: [string, unknown]): [string, unknown][] {
  if (name !== 'options' && name !== 'steps') {
    return [[name, value]];
  }
  const parts = [typeof value === 'string' ? parseJson(value) : value].flat();
  return parts.every(isObject)
    ? parts.flatMap(part => Object.entries(part))
    : [[name, value]];
}

/** The user sees no ids, so a cell goes by its first line. */
function cellsText(
  ids: unknown,
  cells: readonly Cell[],
  trans: Translation
): string {
  const lineOf = (id: string): string => {
    const [cell, another] = cells.filter(it => it.id.startsWith(id));
    return cell && !another ? cellLine(cell.source) || trans.__('(empty)') : id;
  };
  return [ids].flat().map(plain).map(lineOf).join(', ');
}

function valueText(value: unknown, trans: Translation): string {
  if (typeof value === 'boolean') {
    return value ? trans.__('yes') : trans.__('no');
  }
  const parts = isObject(value)
    ? Object.entries(value).map(([name, it]) => `${name} = ${plain(it)}`)
    : [value].flat().map(plain);
  return parts.join(', ') || plain(value);
}

function plain(value: unknown): string {
  return typeof value === 'string' ? value : JSON.stringify(value);
}

/** An argument that is not here, such as an option of pandas, keeps its name. */
function labelsIn(trans: Translation): Map<string, string> {
  return new Map(
    Object.entries({
      after: trans.__('Below'),
      aggregate: trans.__('Summarise with'),
      by: trans.__('Groups from'),
      cell_id: trans.__('Cell'),
      cell_ids: trans.__('Cells'),
      cell_type: trans.__('Cell type'),
      chart_type: trans.__('Kind of chart'),
      color: trans.__('Colour by'),
      columns: trans.__('Columns'),
      derive: trans.__('Compute'),
      drop_missing: trans.__('Drop rows with gaps in'),
      fill: trans.__('Fill gaps'),
      filter: trans.__('Keep rows where'),
      find: trans.__('Text to replace'),
      format: trans.__('Format'),
      group: trans.__('Group by'),
      lines: trans.__('Lines'),
      names: trans.__('Names'),
      notebook: trans.__('In the notebook'),
      path: trans.__('Path'),
      pattern: trans.__('Look for'),
      restart: trans.__('Restart the kernel first'),
      run: trans.__('Run it afterwards'),
      scratch: trans.__('Leave no cell'),
      select: trans.__('Keep columns'),
      sort: trans.__('Sort by'),
      test: trans.__('Method'),
      title: trans.__('Title'),
      url: trans.__('Address'),
      variable: trans.__('Save as'),
      x: trans.__('X axis'),
      x_label: trans.__('X label'),
      y: trans.__('Y axis'),
      y_label: trans.__('Y label')
    })
  );
}
