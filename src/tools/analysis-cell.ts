import { z } from 'zod';
import { countTokens } from '../base/budget';
import { checkCanRun } from './run';
import { proposeNewCell } from './new-cell';
import { Target } from './target';
import { ToolConditions, Proposal, ToolContext } from './tool';

/** An array's columns are numbers, and models send them as such. */
export const column = z.union([z.string(), z.number()]);
export const columns = z.union([column, z.array(column)]);

const writtenCell = z.object({
  source: z.string(),
  /** Choices that the cell's output does not show. */
  notes: z.array(z.string())
});

interface AnalysisCell {
  title: string;
  /** The function of `kernel/analysis` that writes the cell. */
  writer: string;
  args: Record<string, unknown>;
  notebook?: string;
}

export function inPython({ language }: ToolConditions): boolean {
  return language === 'python';
}

/** Has the kernel check a call against the live data and write its cell, then proposes that cell. */
export async function proposeAnalysisCell(
  context: ToolContext,
  { title, writer, args, notebook }: AnalysisCell
): Promise<Proposal> {
  const target = await Target.of(context, notebook);
  checkCanRun(target, context);
  const { source, notes } = writtenCell.parse(
    await target.notebook.kernel.call(
      `analysis.${writer}`,
      args,
      context.signal
    )
  );
  const noted = notes.map(note => `\nNote: ${note}`).join('');
  const proposal = await proposeNewCell(
    { ...context, budget: context.budget - countTokens(noted) },
    { title, code: source, notebook }
  );
  return {
    ...proposal,
    async run(control) {
      const result = await proposal.run(control);
      return { ...result, text: result.text + noted };
    }
  };
}
