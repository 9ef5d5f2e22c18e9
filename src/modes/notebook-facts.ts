import { z } from 'zod';

/** The key in a notebook's metadata. */
export const METADATA_KEY = 'sidecell';
const VERSION = 1;

const stored = z.object({
  version: z.literal(VERSION),
  rules: z.string().default('')
});
const newer = z.object({ version: z.number().gt(VERSION) });
const name = z.string().optional().catch(undefined);
const kernelMetadata = z.object({
  kernelspec: z.object({ name, display_name: name, language: name }).catch({}),
  language_info: z.object({ name }).catch({})
});

/** What decides which rules apply to a notebook. */
export interface NotebookFacts {
  /** Relative to the server root. */
  path: string;
  /** Its kernel's name, display name and language, in lower case. */
  kernelNames: string[];
  /** The rules in its metadata. */
  rules: string;
  unreadable?: 'newer' | 'malformed';
}

export function factsOf(
  path: string,
  metadata: Record<string, unknown>
): NotebookFacts {
  const { kernelspec, language_info } = kernelMetadata.parse(metadata);
  const kernelNames = [
    ...Object.values(kernelspec),
    language_info.name
  ].flatMap(each => (each ? [each.toLowerCase()] : []));
  const own = metadata[METADATA_KEY] ?? { version: VERSION };
  const { data } = stored.safeParse(own);
  if (data) {
    return { path, kernelNames, rules: data.rules.trim() };
  }
  const unreadable = newer.safeParse(own).success ? 'newer' : 'malformed';
  return { path, kernelNames, rules: '', unreadable };
}

/** The value for `METADATA_KEY`. */
export function storedRules(rules: string): z.infer<typeof stored> {
  return { version: VERSION, rules };
}
