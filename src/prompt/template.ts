/** `{{name}}` stands for a text, and `{{?name}}` for a condition. */
const PLACEHOLDER = /\{\{\??(\w+)\}\}/g;

export type Values = Record<string, string | boolean | undefined>;

/**
 * Fills in a prose file. A line is left out if one of its placeholders is empty or false,
 * which is how no line comes to name a tool that is not offered.
 */
export function render(prose: string, values: Values): string {
  return prose
    .trim()
    .split(/\r?\n/)
    .filter(line =>
      [...line.matchAll(PLACEHOLDER)].every(([, name = '']) => values[name])
    )
    .map(line =>
      line
        .replace(PLACEHOLDER, (written, name: string) => {
          const value = values[name];
          return typeof value === 'string' && !written.includes('?')
            ? value
            : '';
        })
        .trimEnd()
    )
    .join('\n');
}

/** Fills in a user's file, where an unknown name stays as it is written. */
export function substitute(text: string, values: Map<string, string>): string {
  return text.replace(
    /\{\{(\w+)\}\}/g,
    (written, name: string) => values.get(name) ?? written
  );
}
