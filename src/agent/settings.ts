import { z } from 'zod';
import { effect } from '../task/entry';

/** The user's settings. schema/plugin.json describes them and holds their defaults. */
export const settings = z.object({
  autoApprove: z.array(effect),
  cellTimeout: z.number(),
  commandTimeout: z.number(),
  maxSteps: z.number(),
  spendingLimit: z.number(),
  undoMemory: z.number(),
  verifyAfterTurn: z.enum(['offer', 'automatic', 'never']),
  todoList: z.boolean(),
  disabledTools: z.array(z.string()),
  autoCondense: z.boolean(),
  condenseThreshold: z.number(),
  language: z.string(),
  customInstructions: z.string(),
  useAgentsFile: z.boolean(),
  modeOverrides: z.record(
    z.string(),
    z.object({
      roleDefinition: z.string().optional(),
      customInstructions: z.string().optional()
    })
  ),
  modeProfiles: z.record(z.string(), z.string())
});

export type Settings = z.infer<typeof settings>;
