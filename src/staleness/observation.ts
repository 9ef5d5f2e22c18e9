import * as z from 'zod/mini';

const list = z.array(z.string());
/** Columns, keys or attributes, each as a number. A value without such parts is one part. */
const parts = z.array(z.number());

/** What the kernel saw of one run. `kernel/observe` makes it. */
const observation = z.object({
  /** Names that the run used without its Python naming them, such as the tables of a query. */
  reads: list,
  /** For each value that the code names, the other variables that using it reads. */
  leads: z.array(z.tuple([z.string(), list])),
  /** Whether the state of a global random generator changed. */
  draws: z.boolean(),
  /** The names that the run bound or deleted, and those whose values it changed in place. */
  writes: z.array(
    z.object({
      name: z.string(),
      inPlace: z.boolean(),
      /** The parts that the value has gained. */
      added: parts,
      /** The parts that it had before, and that differ now or are gone. */
      altered: parts
    })
  )
});
export type Observation = z.infer<typeof observation>;

/** What the kernel says of the user's own modules, if it has imported any. */
const ownModules = z.object({
  /** The files that differ from what the kernel has loaded. */
  outdated: z.array(z.string()),
  /** The imported names that lead to a module which has changed since the kernel first loaded it. */
  names: z.array(
    z.object({
      name: z.string(),
      file: z.string(),
      /** The execution count from which on it has had the file's code. Null if it has not yet. */
      since: z.nullable(z.number())
    })
  )
});
export type OwnModules = z.infer<typeof ownModules>;

const report = z.object({
  source: z.literal('sidecell'),
  /** The variables that change whenever they are used, such as random generators. */
  consumables: list,
  modules: z.nullish(ownModules),
  run: z.optional(observation)
});

const remarks = z.object({
  source: z.literal('sidecell-remarks'),
  texts: list
});

const reply = z.object({ payload: z.array(z.unknown()) });

/** What an observed kernel has added to an execute reply, so that knowing it costs no request. */
export function reportIn(content: unknown): z.infer<typeof report> | undefined {
  const payloads = reply.safeParse(content).data?.payload ?? [];
  return payloads.flatMap(it => report.safeParse(it).data ?? [])[0];
}

/** What the kernel has to say of a run beyond its outputs, such as that a shell command failed. */
export function remarksIn(content: unknown): string[] {
  const payloads = reply.safeParse(content).data?.payload ?? [];
  return payloads.flatMap(it => remarks.safeParse(it).data?.texts ?? []);
}
