import { isAgent } from '../../model/profile';
import { Mode, rightTo } from '../../modes/mode';
import { Refusal } from '../../base/errors';
import { ToolContext } from '../tool';

/** These modes count as read-only, whatever groups a project's file gives them. */
const ADVISORY = ['explain', 'ask'];

/** Finds the mode to switch to, with a caution if the switch needs the user's approval. */
export function otherMode(
  slug: string,
  { mode: present, project, trans }: ToolContext
): { mode: Mode; caution: string | undefined } {
  const mode = project.modes.find(
    other => other.slug === slug.trim().toLowerCase() || other.slug === slug
  );
  if (!mode) {
    const slugs = project.modes.map(other => other.slug).join(', ');
    throw new Refusal(`There is no mode "${slug}". The modes are: ${slugs}.`);
  }
  const readOnly =
    ADVISORY.includes(present.slug) ||
    !(rightTo(present, 'edit') || rightTo(present, 'execute'));
  const caution =
    readOnly && mode !== present
      ? trans.__('This leaves %1, a mode that changes nothing.', present.name)
      : undefined;
  return { mode, caution };
}

/** A card's title, with where the conversation will go if the mode has another model. */
export function withDestination(
  title: string,
  mode: Mode,
  context: ToolContext
): string {
  const profile = context.destinationIn?.(mode.slug);
  return profile
    ? context.trans.__(
        '%1 (the conversation goes to %2 at %3)',
        title,
        profile.name,
        isAgent(profile)
          ? context.trans.__('its own provider')
          : new URL(profile.baseUrl).host
      )
    : title;
}
