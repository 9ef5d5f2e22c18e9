import { z } from 'zod';
import { Mode } from '../modes/mode';
import { AddedSection } from '../prompt/context';
import { effect, Effect } from '../task/entry';

/** What the server's administrator has laid down. docs/reference/server.md describes it. */
export const policy = z.object({
  lockProfiles: z.boolean(),
  /** Where the user's own profiles may point. Null for anywhere. */
  allowedEndpoints: z.array(z.string()).nullable(),
  /** Whether outside agents may call `sidecell mcp`. */
  mcpServer: z.boolean(),
  /** The outside agents that the administrator has named for the sidebar. */
  allowedAgents: z.array(z.string()).nullable(),
  disabledTools: z.array(z.string()),
  disabledGroups: z.array(z.string()),
  alwaysAsk: z.array(effect),
  rules: z.string(),
  /** Why, in the administrator's words. */
  reason: z.string(),
  audit: z.enum(['requests', 'bodies']).nullable()
});
export type Policy = z.infer<typeof policy>;

export const NO_POLICY: Policy = {
  lockProfiles: false,
  allowedEndpoints: null,
  mcpServer: true,
  allowedAgents: null,
  disabledTools: [],
  disabledGroups: [],
  alwaysAsk: [],
  rules: '',
  reason: '',
  audit: null
};

/** A mode without the switched-off groups, so that no other tool can do their work. */
export function permitted(mode: Mode, { disabledGroups }: Policy): Mode {
  const groups = mode.groups.filter(
    ({ name }) => !disabledGroups.includes(name)
  );
  return { ...mode, groups };
}

/** The effects that need approval each time. To an administrator, `external` is all that leaves the machine. */
export function lockedEffects({ alwaysAsk }: Policy): Effect[] {
  return effect.options.filter(
    each =>
      alwaysAsk.includes(each) ||
      (each === 'mcp' && alwaysAsk.includes('external'))
  );
}

/** Those of some effects that may be approved in advance. */
export function approvable(
  effects: readonly Effect[],
  policy: Policy
): Effect[] {
  return effects.filter(each => !lockedEffects(policy).includes(each));
}

/** A section of its own, which no mode and no `system-prompt` file replaces. */
export function rulesSection(policy: Policy): AddedSection {
  return { name: 'administrator-rules', text: () => rulesText(policy) };
}

export function rulesText({ rules }: Policy): string {
  const text = rules.trim();
  return (
    text && `# Administrator's rules\nThese outrank all other rules.\n${text}`
  );
}

/** The administrator's reason as a further sentence of a refusal, if there is one. */
export function reasonOf(policy: Policy | undefined): string {
  const reason = policy?.reason.trim().replace(/\s+/g, ' ');
  return reason ? ` Their reason: "${reason}"` : '';
}

export function barsOwnModels({
  lockProfiles,
  allowedEndpoints
}: Policy): boolean {
  return lockProfiles || allowedEndpoints?.length === 0;
}
