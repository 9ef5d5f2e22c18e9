import { z } from 'zod';
import { outsideAgent } from '../../task/entry';

/** A call of an agent that runs outside Sidecell. */
export const outsideCall = z.object({
  agent: outsideAgent,
  name: z.string(),
  arguments: z.record(z.string(), z.unknown())
});
export type OutsideCall = z.infer<typeof outsideCall>;

/** What that agent is told. Its texts are masked as a model's request is. */
export const outsideResult = z.object({
  failed: z.boolean(),
  texts: z.array(z.string()),
  images: z.array(z.object({ base64: z.string(), mimeType: z.string() }))
});
export type OutsideResult = z.infer<typeof outsideResult>;

/** How the session of an agent in the sidebar begins. */
export const IN_SIDEBAR = 'sidebar-';

export function failure(text: string): OutsideResult {
  return { failed: true, texts: [text], images: [] };
}
