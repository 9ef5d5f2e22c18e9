import { z } from 'zod';
import { Output } from '../notebook/output';
import { CodeCell } from './report';
import { CleanKernel } from './subject';

const stopped = z.object({
  kind: z.enum(['write', 'connect', 'program']),
  target: z.string()
});

const observation = z.object({
  stopped: stopped.nullable(),
  /** The names that the cell gave another object. */
  bound: z.array(z.string()),
  /** Whether it made a random generator without a seed. */
  unseeded: z.boolean()
});

export type Observation = z.infer<typeof observation>;

/**
 * What needs the user's consent. `native` is something that the operating system refused to a
 * library or a program, and `unconfined` is running in a kernel where nothing may refuse it.
 */
export interface Effect {
  kind: z.infer<typeof stopped>['kind'] | 'native' | 'unconfined';
  /** The file, address or command, or the message of the refusal. */
  target: string;
  cell?: CodeCell;
}

/** Asks the user whether an effect may happen. */
export type Ask = (effect: Effect) => Promise<boolean>;

/** The system tells only the code that it refuses, so this is how libraries pass the refusal on. */
const REFUSED =
  /permission ?denied|operation not permitted|readonly database|unable to open database|could not (?:establish|connect)/i;
const LOCKED = /could not set lock on file/i;

/** Resolves with whether nothing that the kernel runs can get past unasked. */
export async function confine(
  kernel: CleanKernel,
  effects: readonly Effect[],
  repeat: boolean
): Promise<boolean> {
  const allowed = effects.map(({ kind, target }) => ({ kind, target }));
  return (await kernel.call('verify.begin', { allowed, repeat })) === true;
}

export async function observe(
  kernel: CleanKernel
): Promise<Observation | undefined> {
  return observation.safeParse(await kernel.call('verify.after_cell', {})).data;
}

/** The line in which a cell says that it was refused something, if it did not say so before. */
export function refusalIn(
  outputs: readonly Output[],
  cell: CodeCell
): string | undefined {
  return lineWith(REFUSED, cell.outputs ?? [])
    ? undefined
    : lineWith(REFUSED, outputs);
}

/** Whether a cell found a database locked, which only a kernel without its own copy does. */
export function foundLocked(outputs: readonly Output[]): boolean {
  return lineWith(LOCKED, outputs) !== undefined;
}

function lineWith(
  pattern: RegExp,
  outputs: readonly Output[]
): string | undefined {
  return outputs
    .map(output =>
      output.output_type === 'error'
        ? `${output.ename}: ${output.evalue}`
        : output.output_type === 'stream'
          ? output.text
          : ''
    )
    .find(text => pattern.test(text))
    ?.split('\n')
    .find(line => pattern.test(line));
}
