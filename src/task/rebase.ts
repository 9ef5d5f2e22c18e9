import { isObject } from '../base/json';

/** Turns a path from one server root into the same file's path from another. */
export type Rebase = (path: string) => string;

/** Where an entry can hold a path from the server root. Lists on the way are gone through. */
export const PATH_FIELDS = [
  'notebook',
  'cell.notebook',
  'changes.notebook',
  'changes.path',
  'findings.notebook',
  'known.notebook',
  'marks.notebook',
  'report.files',
  'report.limits.notebook',
  'run.notebook',
  'runs.notebook'
];

/** A line of a log, for another root. A damaged one stays as it is. */
export function rebaseLine(line: string, rebase: Rebase): string {
  let entry: unknown;
  try {
    entry = JSON.parse(line);
  } catch {
    return line;
  }
  if (isObject(entry) && entry.type === 'tool-ended' && isObject(entry.files)) {
    entry.files = Object.fromEntries(
      Object.entries(entry.files).map(([path, mark]) => [rebase(path), mark])
    );
  }
  return JSON.stringify(
    PATH_FIELDS.reduce(
      (value, field) => rebaseField(value, field, rebase),
      entry
    )
  );
}

/** A JSON value with the paths in one field, such as `changes.path`, rebased. */
export function rebaseField(
  value: unknown,
  field: string,
  rebase: Rebase
): unknown {
  if (Array.isArray(value)) {
    return value.map(item => rebaseField(item, field, rebase));
  }
  if (field === '') {
    return typeof value === 'string' ? rebase(value) : value;
  }
  const [key = '', ...rest] = field.split('.');
  return isObject(value) && key in value
    ? { ...value, [key]: rebaseField(value[key], rest.join('.'), rebase) }
    : value;
}
