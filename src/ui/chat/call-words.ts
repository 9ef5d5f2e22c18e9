import { firstLine } from '../../base/plain-text';
import { Translation } from '../../base/translation';
import { cellLine } from '../../describe/cell-line';
import { resultOf } from '../../task/data-text';
import { EntryOf } from '../../task/entry';
import { CallRow } from '../../task/rows';
import { argumentsOf, previewOf } from './partial-call';

const ERROR_LENGTH = 300;
/** The tools whose titles would all read alike. */
const ABOUT_CODE = [
  'execute_cell',
  'edit_cell',
  'insert_cell',
  'delete_cells',
  'execute_command'
];
/** The arguments that say what a call is about, until its title does. */
const NAMING = ['path', 'url', 'data', 'pattern', 'names', 'name'];

/** What a call is called before its tool has made a title for it. Undefined for a tool from elsewhere. */
export function toolLabel(
  name: string,
  trans: Translation
): string | undefined {
  const labels: Record<string, string> = {
    ask_followup_question: trans.__('Ask a question'),
    attempt_completion: trans.__('Present the result'),
    create_notebook: trans.__('Create a notebook'),
    create_visualization: trans.__('Draw a chart'),
    delete_cells: trans.__('Delete cells'),
    display_image: trans.__('Show an image'),
    edit_cell: trans.__('Edit a cell'),
    edit_file: trans.__('Edit a file'),
    execute_cell: trans.__('Run code'),
    execute_command: trans.__('Run a command'),
    export_data: trans.__('Export data'),
    fetch_url: trans.__('Fetch a web page'),
    insert_cell: trans.__('Add a cell'),
    inspect_variables: trans.__('Inspect variables'),
    list_files: trans.__('List files'),
    move_cell: trans.__('Move a cell'),
    new_task: trans.__('Start a subtask'),
    profile_data: trans.__('Profile data'),
    read_dataframe: trans.__('Read a table'),
    read_file: trans.__('Read a file'),
    read_notebook: trans.__('Read the notebook'),
    run_notebook: trans.__('Run cells'),
    search_files: trans.__('Search files'),
    statistical_test: trans.__('Run a statistical test'),
    switch_mode: trans.__('Switch the mode'),
    transform_data: trans.__('Transform data'),
    update_todo_list: trans.__('Update the todos'),
    use_skill: trans.__('Use a skill'),
    write_file: trans.__('Write a file')
  };
  return Object.hasOwn(labels, name) ? labels[name] : undefined;
}

/** What tells a call from others with its title: a line of its code, or what it names. */
export function subjectOf(
  { call, view }: Pick<CallRow, 'call' | 'view'>,
  title = ''
): string {
  if (!ABOUT_CODE.includes(call.name)) {
    return view ? '' : namedIn(call.arguments, title);
  }
  const sources = (view?.changes ?? []).map(change =>
    'after' in change ? change.after : 'before' in change ? change.before : ''
  );
  const source = view
    ? (sources.find(Boolean) ?? view.code)
    : previewOf(call.arguments)?.text;
  return cellLine(source ?? '');
}

function namedIn(json: string, title: string): string {
  const said = ` ${title} `;
  const args = argumentsOf(json);
  return NAMING.flatMap(name => args[name])
    .filter(value => typeof value === 'string' && !said.includes(` ${value} `))
    .join(', ');
}

/** Whether Sidecell turned a call down before anything was proposed or done. */
export function wasRefused({
  view,
  end
}: Pick<CallRow, 'view' | 'end'>): boolean {
  return end?.status === 'error' && !view;
}

/** The name and first line of the error that a call's code raised, or else how its result ends. */
export function failureOf(end: EntryOf<'tool-ended'>): string {
  const text = resultOf(end);
  const start = end.raised ? text.lastIndexOf(`\n${end.raised}:`) : -1;
  if (!end.raised || start < 0) {
    return end.raised ?? text.trim().split('\n').at(-1) ?? '';
  }
  const message = text.slice(start + `\n${end.raised}:`.length);
  return `${end.raised}: ${firstLine(message, ERROR_LENGTH)}`;
}
