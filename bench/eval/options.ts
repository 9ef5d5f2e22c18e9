import { resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { z } from 'zod';
import { messageOf } from '../../src/base/errors';

export const ARMS = ['auto', 'native', 'xml', 'blocks', 'bare'] as const;
export type Arm = (typeof ARMS)[number];

const USAGE = `npm run eval -- FOLDER [options]

FOLDER holds questions.jsonl and tables/.
--profile NAME    a saved profile, in place of the default one
--arms LIST       some of auto,native,xml,blocks,bare (auto,bare)
--sample N        how many questions (all)
--skip N          how many to leave out first (0)
--seed TEXT       fixes the order of the questions (0)
--steps N         requests for a question (12)
--minutes N       time for a question (10)
--out FOLDER      where results are kept (.cache/eval)`;

const count = z.coerce.number().int();

const flags = z.object({
  profile: z.string().optional(),
  arms: z
    .string()
    .transform(list => list.split(','))
    .pipe(z.array(z.enum(ARMS)))
    .default(['auto', 'bare']),
  sample: count.positive().default(Infinity),
  skip: count.nonnegative().default(0),
  seed: z.string().default('0'),
  steps: count.positive().default(12),
  minutes: z.coerce.number().positive().max(1440).default(10),
  out: z.string().default('.cache/eval')
});

export type Options = z.infer<typeof flags> & { folder: string };

/** Paths are taken from `cwd`. */
export function parseOptions(args: string[], cwd: string): Options {
  try {
    const { values, positionals } = parseArgs({
      args,
      allowPositionals: true,
      options: Object.fromEntries(
        Object.keys(flags.shape).map(name => [name, { type: 'string' }])
      )
    });
    const [folder, ...others] = positionals;
    if (!folder || others.length > 0) {
      throw new Error('Name one folder of questions.');
    }
    const { out, ...options } = flags.parse(values);
    return { ...options, folder: resolve(cwd, folder), out: resolve(cwd, out) };
  } catch (error) {
    throw new Error(`${causeOf(error)}\n\n${USAGE}`);
  }
}

/** Playwright takes no arguments of ours, so scripts/eval.mjs hands them over in a variable. */
export function givenOptions(): Options {
  const args = JSON.parse(process.env.SIDECELL_EVAL_ARGS ?? '[]');
  return parseOptions(
    z.array(z.string()).parse(args),
    process.env.INIT_CWD ?? process.cwd()
  );
}

export function causeOf(error: unknown): string {
  return error instanceof z.ZodError
    ? z.prettifyError(error)
    : messageOf(error);
}
