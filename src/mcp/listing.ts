import { z } from 'zod';

const source = z.object({
  scope: z.enum(['user', 'project']),
  path: z.string()
});

const rule = z.enum(['off', 'ask', 'allow']);
/** Whether a tool is offered, and whether the user has approved its calls in advance. */
export type Rule = z.infer<typeof rule>;

const serverEntry = z.object({
  name: z.string(),
  /** Tells servers of one name apart by their files. */
  id: z.string(),
  /** Changes with the program or the address, which the page is never told. */
  revision: z.string(),
  source,
  transport: z.enum(['stdio', 'http']),
  /** In seconds. */
  timeout: z.number(),
  enabled: z.boolean(),
  /** By tool. The rule of any other is `ask`. */
  rules: z.array(z.tuple([z.string(), rule])),
  ignoresAlwaysAllow: z.boolean()
});
export type ServerEntry = z.infer<typeof serverEntry>;

const configFile = z.object({
  source,
  revision: z.string(),
  verdict: z.enum(['pending', 'accepted', 'declined']),
  faults: z.array(z.string()),
  /** What its servers would start or contact, unless it is accepted. */
  review: z.array(z.object({ name: z.string(), summary: z.string() }))
});
export type ConfigFile = z.infer<typeof configFile>;

/** What the companion has found for a notebook. The servers are those of accepted files. */
export const listing = z.object({
  files: z.array(configFile),
  servers: z.array(serverEntry)
});
export type Listing = z.infer<typeof listing>;

export function ruleOf({ rules }: ServerEntry, tool: string): Rule {
  return rules.find(([name]) => name === tool)?.[1] ?? 'ask';
}
