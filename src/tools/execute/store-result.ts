import { z } from 'zod';
import { Refusal } from '../../base/errors';
import { Target } from '../target';
import { Proposal, ToolContext, ToolResult } from '../tool';

const named = z.object({ name: z.string(), code: z.string() });

type Report = (result: ToolResult) => ToolResult;

function adding(note: string): Report {
  return result =>
    result.failed ? result : { ...result, text: `${result.text}\n${note}` };
}

function stored(name: string): Report {
  return adding(`The value is stored as ${name}.`);
}

function notStored(error: unknown): Report {
  if (!(error instanceof Refusal)) {
    throw error;
  }
  return adding(`No value was stored. ${error.message}`);
}

/** Code that assigns its last value. The cell then defines the name, so the notebook runs without Sidecell. */
export async function nameLastValue(
  code: string,
  { notebook }: Target,
  { signal }: ToolContext
): Promise<{ code: string; report: Report }> {
  try {
    const answer = named.parse(
      await notebook.kernel.call('results.name_last_value', { code }, signal)
    );
    return { code: answer.code, report: stored(answer.name) };
  } catch (error) {
    return { code, report: notStored(error) };
  }
}

/** For a cell that exists: its source stays as it is, and the name lives only in the kernel. */
export function withStoredValue(
  proposal: Proposal,
  target: Target,
  id: string,
  { signal }: ToolContext
): Proposal {
  const keep = (): Promise<Report> =>
    target.notebook.kernel
      .call(
        'results.keep_output',
        { count: target.cell(id).executionCount },
        signal
      )
      .then(name => stored(z.string().parse(name)), notStored);
  return {
    ...proposal,
    async run(control) {
      const result = await proposal.run(control);
      return result.failed ? result : (await keep())(result);
    }
  };
}
