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
  /** Distinguishes servers that have the same name in different files. */
  id: z.string(),
  /** Changes when the program or the address does. The page is never told either of them. */
  revision: z.string(),
  source,
  transport: z.enum(['stdio', 'http']),
  /** In seconds. */
  timeout: z.number(),
  enabled: z.boolean(),
  /** Whether the companion holds an OAuth token for it. */
  signedIn: z.boolean(),
  /** The rule for each tool. Tools that are not listed have `ask`. */
  rules: z.array(z.tuple([z.string(), rule])),
  ignoresAlwaysAllow: z.boolean()
});
export type ServerEntry = z.infer<typeof serverEntry>;

const configFile = z.object({
  source,
  revision: z.string(),
  verdict: z.enum(['pending', 'accepted', 'declined']),
  faults: z.array(z.string()),
  /** What the file's servers would start or contact. Empty once the file is accepted. */
  review: z.array(z.object({ name: z.string(), summary: z.string() }))
});
export type ConfigFile = z.infer<typeof configFile>;

/** The MCP files that apply to a notebook, and the servers of the accepted ones. */
export const listing = z.object({
  files: z.array(configFile),
  servers: z.array(serverEntry)
});
export type Listing = z.infer<typeof listing>;

export function ruleOf({ rules }: ServerEntry, tool: string): Rule {
  return rules.find(([name]) => name === tool)?.[1] ?? 'ask';
}
