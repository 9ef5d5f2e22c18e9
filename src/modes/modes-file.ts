import { isNode } from 'yaml';
import { isObject } from '../base/json';
import { Translation } from '../base/translation';
import { Mode } from './mode';
import { FIELDS, modeSchema } from './mode-schema';
import { Fault, isRoomodes, Source } from './source';
import { readYaml, Yaml } from './yaml-text';

export interface ModesFile {
  modes: Mode[];
  faults: Fault[];
  /**
   * False if the file as a whole did not parse. `modes` then holds the entries that parse
   * alone.
   */
  parsed: boolean;
}

type Path = PropertyKey[];

/** The line of the value at `path`, or of its nearest parent if the value is missing. */
function lineOf(yaml: Yaml, path: Path): number {
  const node = yaml.document.getIn(path, true);
  if (isNode(node) && node.range) {
    return yaml.lineAt(node.range[0]);
  }
  return path.length ? lineOf(yaml, path.slice(0, -1)) : yaml.lineAt(0);
}

/** An item of `customModes`. */
interface Entry {
  value: unknown;
  lineOf(path: Path): number;
}

function entriesOf(yaml: Yaml, list: unknown[], base: Path): Entry[] {
  return list.map((value, index) => ({
    value,
    lineOf: path => lineOf(yaml, [...base, index, ...path])
  }));
}

/**
 * The list items of a broken file that still parse on their own. An item is never taken
 * in part, because it could lose its `fileRegex`.
 */
function parsableEntries(text: string): Entry[] {
  const lines = text.split(/\r?\n/);
  const dash = /^ *-(?=\s)/m.exec(text)?.[0];
  const starts = lines.flatMap((line, index) =>
    (dash && line.startsWith(dash)) || /^\t+- slug:/.test(line) ? [index] : []
  );
  return starts.flatMap((start, index) => {
    const item = lines.slice(start, starts[index + 1]).join('\n');
    const yaml = readYaml(item, start + 1);
    const { value } = yaml;
    // A group that is not indented enough looks like a new item, and would cut this one short.
    const next = lines[starts[index + 1] ?? lines.length] ?? '- slug:';
    return Array.isArray(value) && /- +(slug:|name:|#)/.test(next)
      ? entriesOf(yaml, value, [])
      : [];
  });
}

function unknownFields(entry: Entry, trans: Translation): Fault[] {
  return Object.keys(isObject(entry.value) ? entry.value : {})
    .filter(name => !FIELDS.includes(name))
    .map(name => ({
      line: entry.lineOf([name]),
      reason: trans.__('"%1" is not a field of a mode, and is ignored.', name)
    }));
}

function validate(
  entries: Entry[],
  file: Source,
  trans: Translation
): Omit<ModesFile, 'parsed'> {
  const schema = modeSchema(trans);
  const modes: Mode[] = [];
  const faults: Fault[] = [];
  for (const entry of entries) {
    const slug = isObject(entry.value) && entry.value.slug;
    const skip = (path: Path, why: string): void => {
      const reason =
        slug && typeof slug === 'string'
          ? trans.__('The mode "%1" is skipped. %2', slug, why)
          : trans.__('A mode is skipped. %1', why);
      faults.push({ line: entry.lineOf(path), reason });
    };
    const { data, error } = schema.safeParse(entry.value);
    if (error) {
      error.issues.forEach(issue => skip(issue.path, issue.message));
    } else if (modes.some(mode => mode.slug === data.slug)) {
      skip(['slug'], trans.__('An earlier mode has the same slug.'));
    } else {
      const definedAt = { file, line: entry.lineOf([]) };
      modes.push({ ...data, source: file.scope, definedAt });
      // Roo Code's file may hold fields that only Roo Code knows.
      faults.push(...(isRoomodes(file) ? [] : unknownFields(entry, trans)));
    }
  }
  return { modes, faults };
}

/** The slugs that a file means to define, however broken it is. */
export function slugsNamedIn(text: string): string[] {
  const lines = text.split('\n').filter(line => !/^\s*#/.test(line));
  const slugs = lines
    .join('\n')
    .matchAll(/\bslug["']?[ \t]*:?[ \t]*["']?([\w-]+)/g);
  return Array.from(slugs, ([, slug = '']) => slug);
}

/** Parses `modes.yaml` or `.roomodes`. A faulty mode is skipped without affecting the others. */
export function parseModes(
  text: string,
  file: Source,
  trans: Translation
): ModesFile {
  const yaml = readYaml(text);
  if (yaml.faults.length) {
    const { modes, faults } = validate(parsableEntries(text), file, trans);
    const broken = yaml.faults.map(({ line, reason }) => ({
      line,
      reason: trans.__('Not valid YAML: %1.', reason)
    }));
    return { modes, faults: [...broken, ...faults], parsed: false };
  }
  const top = yaml.value ?? { customModes: null };
  const list = isObject(top) ? top.customModes : undefined;
  if (list !== null && !Array.isArray(list)) {
    const reason = trans.__('The file needs a list named "customModes".');
    const line = lineOf(yaml, ['customModes']);
    return { modes: [], faults: [{ line, reason }], parsed: false };
  }
  const entries = entriesOf(yaml, list ?? [], ['customModes']);
  return { ...validate(entries, file, trans), parsed: true };
}
