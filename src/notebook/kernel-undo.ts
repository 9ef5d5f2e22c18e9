import { z } from 'zod';
import { Kernel, RunMetadata, UNDO_HELPER } from './kernel';
import { variables } from './variables';

/** Kinds of effect that undo cannot take back. Only logs of version 1 have `process`. */
export const outsideEffect = z.enum([
  'database',
  'files',
  'network',
  'process',
  'shell'
]);

/** What a step's code was seen to do outside the kernel. `names` are paths, tables, hosts or programs. */
export const observedEffects = z.array(
  z.object({ reason: outsideEffect, names: z.array(z.string()) })
);

/** Why a variable cannot wholly come back. */
export const loss = z.enum([
  'opaque',
  'too-large',
  'evicted',
  'released',
  'failed'
]);

const about = { warning: z.boolean() };
const onColumn = { ...about, column: z.string() };
const kind = z.literal;

const dataFact = z.discriminatedUnion('kind', [
  z.object({
    kind: kind('new'),
    ...about,
    rows: z.number(),
    columns: z.number()
  }),
  z.object({
    kind: kind(['rows', 'multiplied', 'most-rows-lost']),
    ...about,
    before: z.number(),
    after: z.number()
  }),
  z.object({
    kind: kind(['added', 'removed', 'empty-columns']),
    ...about,
    columns: z.array(z.string()),
    count: z.number()
  }),
  z.object({
    kind: kind('gaps'),
    ...about,
    /** New columns, each with how many of its values are missing. */
    columns: z.array(z.tuple([z.string(), z.number()])),
    count: z.number()
  }),
  z.object({ kind: kind('renamed'), ...onColumn, to: z.string() }),
  z.object({
    kind: kind('type'),
    ...onColumn,
    before: z.string(),
    after: z.string()
  }),
  z.object({
    kind: kind(['missing', 'filled']),
    ...onColumn,
    count: z.number()
  }),
  z.object({ kind: kind('all-missing'), ...onColumn }),
  z.object({ kind: kind('values'), ...onColumn, count: z.number().nullable() }),
  z.object({
    kind: kind('shape'),
    ...about,
    before: z.array(z.number()),
    after: z.array(z.number())
  }),
  z.object({ kind: kind(['index', 'edited', 'partial']), ...about })
]);
export type DataFact = z.infer<typeof dataFact>;

/** What a step did to one table or array, in names and counts. */
const dataLine = z.object({
  name: z.string(),
  ...about,
  facts: z.array(dataFact),
  /** How many facts were left out. */
  more: z.number()
});
export type DataLine = z.infer<typeof dataLine>;

export const dataDiff = z.object({
  data: z.array(dataLine),
  /** How many lines were left out. */
  more: z.number()
});
export type DataDiff = z.infer<typeof dataDiff>;

const stepEnd = dataDiff.extend({
  recorded: z.boolean(),
  /** The id of the kernel's history, if the metadata of the cell's request reached that. */
  history: z.string().nullish(),
  /** The variables that it changed, or may have. */
  names: z.array(z.string()),
  observed: observedEffects.optional(),
  /** All variables as they are now. Absent if any is private. */
  variables: variables.optional()
});

const stepStart = z.object({ process: z.string() });

interface StepStart {
  process: string;
  /** To be sent with the step's cell. */
  metadata?: RunMetadata;
}

/** What a step runs. `id` is absent for scratch code. */
export type Code = readonly { id?: string; source: string }[];

const reversal = z.object({
  process: z.string(),
  restored: z.array(z.string()),
  removed: z.array(z.string()),
  conflicts: z.array(
    z.object({
      name: z.string(),
      cause: z.enum(['rebound', 'deleted', 'changed', 'unchecked']),
      now: z.string().nullable(),
      before: z.string().nullable()
    })
  ),
  lost: z.array(z.object({ name: z.string(), reason: loss })),
  observed: observedEffects.optional(),
  /** The steps that this kernel has no record of. */
  unknown: z.array(z.string())
});
export type Reversal = z.infer<typeof reversal>;

export function recordsSteps(kernel: Kernel): boolean {
  return kernel.language === 'python';
}

/** Where in each kernel a step's metadata has arrived. None does where the server runs the cells. */
const reached = new WeakMap<Kernel, { process: string; history: string }>();

/** A Python kernel's record of what steps did to its variables: `kernel/undo`. */
export class KernelSteps {
  private readonly memory: number;

  constructor(
    private readonly kernel: Kernel,
    mebibytes: number,
    private readonly signal = new AbortController().signal
  ) {
    this.memory = Math.round(mebibytes * 2 ** 20);
  }

  /** A step of one cell begins with that cell's own request, once that was seen to work in the `current` process. */
  async begin(
    step: string,
    code: Code,
    current: string | undefined
  ): Promise<StepStart> {
    const cells = code.map(({ source }) => source);
    const args = { step, cells, memory: this.memory };
    // JupyterLab sends no request for an empty cell.
    const isOneCell = code.length === 1 && code[0]?.id && cells[0]?.trim();
    const known = reached.get(this.kernel);
    if (isOneCell && known && known.process === current) {
      const { process, history } = known;
      return { process, metadata: { sidecellStep: { ...args, history } } };
    }
    const { process } = await this.call(stepStart, 'undo.begin', args);
    return {
      process,
      metadata: isOneCell ? { sidecellStep: { step } } : undefined
    };
  }

  /** `withdrawn`: none of the step's code was sent after all. */
  async end(
    step: string,
    withdrawn: boolean
  ): Promise<z.infer<typeof stepEnd>> {
    const end = await this.call(stepEnd, 'undo.end', { step, withdrawn });
    const { history, variables } = end;
    if (history && variables) {
      reached.set(this.kernel, { process: variables.process, history });
    } else if (!end.recorded) {
      // The user's code may have removed the kernel's hooks, which only `undo.begin` puts back.
      reached.delete(this.kernel);
    }
    return end;
  }

  /** What undoing the steps, oldest first, would do. */
  plan(steps: string[]): Promise<Reversal> {
    return this.call(reversal, 'undo.plan', { steps });
  }

  /** Undoes the steps, as a step of its own. The user's values stay, except those to `overwrite`. */
  undo(steps: string[], step: string, overwrite: string[]): Promise<Reversal> {
    const { memory } = this;
    return this.call(reversal, UNDO_HELPER, { steps, step, overwrite, memory });
  }

  private async call<T>(
    answer: z.ZodType<T>,
    helper: string,
    args: Record<string, unknown>
  ): Promise<T> {
    return answer.parse(await this.kernel.call(helper, args, this.signal));
  }
}
