import { isObject } from '../base/json';
import { Fault } from './source';
import { readYaml } from './yaml-text';

/**
 * Dashes, any comments, then a `key:`. Without a key, the dashes are Markdown's
 * horizontal rules.
 */
const FRONT_MATTER =
  /^(\s*)---[ \t]*\n(|(?:[ \t]*(?:#.*)?\n)*[ \t]*["']?[\w-]+["']?[ \t]*:[^]*?\n)(?:---|\.\.\.)[ \t]*(?:\n|$)/;

/** Values that people leave unquoted although YAML forbids it: `*.ipynb`, `Use when: …`. */
const NEEDS_QUOTES = /^([\w-]+:[ \t]+|[ \t]*- )(\*.*|[^"'[{|>#\s].*: .*)$/gm;

interface FrontMatter {
  fields: Record<string, unknown>;
  body: string;
  fault?: Fault;
}

export function splitFrontMatter(text: string): FrontMatter {
  const [whole, above = '', yaml = ''] = FRONT_MATTER.exec(text) ?? [];
  if (whole === undefined) {
    return { fields: {}, body: text.trim() };
  }
  // Without the space, `kernels:[r]` would be plain text and limit nothing.
  const spaced = yaml.replace(/^[\w-]+:(?=\S)/gm, '$& ');
  const strict = readYaml(spaced, above.split('\n').length + 1);
  const { value, faults } = strict.faults.length
    ? readYaml(spaced.replace(NEEDS_QUOTES, quoted))
    : strict;
  return {
    fields: isObject(value) ? value : {},
    body: text.slice(whole.length).trim(),
    fault: faults.length ? strict.faults[0] : undefined
  };
}

function quoted(_: string, key: string, value: string): string {
  return key + JSON.stringify(value.trim());
}
