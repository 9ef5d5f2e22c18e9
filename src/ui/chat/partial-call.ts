import { parse } from 'partial-json';

/** The arguments that are previewed while they stream in, by name. */
const KINDS = {
  code: 'code',
  source: 'code',
  replace: 'code',
  content: 'file',
  result: 'prose',
  question: 'prose',
  message: 'prose',
  command: 'command'
} as const;

export interface CallPreview {
  kind: (typeof KINDS)[keyof typeof KINDS];
  text: string;
}

/** The main text of a call whose JSON may be unfinished or malformed. */
export function previewOf(json: string): CallPreview | undefined {
  const args = argumentsOf(json);
  for (const [name, kind] of Object.entries(KINDS)) {
    const text = args[name];
    if (typeof text === 'string' && text) {
      return { kind, text };
    }
  }
  return undefined;
}

export function argumentsOf(json: string): Record<string, unknown> {
  try {
    return { ...(parse(json) as object) };
  } catch {
    return {};
  }
}
