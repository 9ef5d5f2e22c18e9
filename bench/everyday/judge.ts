import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { z } from 'zod';
import { figuresIn } from '../../src/describe/figures';
import { PYTHON } from '../../ui-tests/harness/server';
import { Desk } from './desk';
import { Task } from './tasks';

const rerun = z.object({
  printed: z.string(),
  drawn: z.array(z.array(z.number()))
});

/** Why the saved notebook and the answer are not what the task wanted. Undefined if they are. */
export function faultOf(
  { wanted }: Task,
  answer: string,
  { server, notebook }: Desk
): string | undefined {
  const script = join(__dirname, 'rerun.py');
  const options = { cwd: server.root, encoding: 'utf8' } as const;
  const { status, stdout } = spawnSync(PYTHON, [script, notebook], options);
  if (status !== 0) {
    return 'The notebook does not run from the top.';
  }
  const { printed, drawn } = rerun.parse(JSON.parse(stdout));
  if ('plot' in wanted) {
    const shown = server.read(notebook).includes('"image/png"');
    return shown && drawn.some(values => same(values, wanted.plot))
      ? undefined
      : 'No chart has the monthly totals.';
  }
  if ('printed' in wanted) {
    return printed.includes(wanted.printed)
      ? undefined
      : `The notebook does not print ${wanted.printed}.`;
  }
  const stated = figuresIn(answer).flatMap(({ readings }) => readings);
  return printed && stated.some(({ value }) => same([value], [wanted.figure]))
    ? undefined
    : `The answer is not a computed ${wanted.figure}.`;
}

/** In any order. */
function same(some: readonly number[], others: readonly number[]): boolean {
  const sorted = (values: readonly number[]): string =>
    values
      .map(value => value.toFixed(2))
      .sort()
      .join();
  return sorted(some) === sorted(others);
}
