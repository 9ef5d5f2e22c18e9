import { freshDataflow } from '../../staleness/bound';
import { reloadModules } from '../../staleness/modules';
import { Target } from '../target';
import { Proposal, ToolContext } from '../tool';

/** A run of cells that first reloads the user's modules, if their files have changed. */
export async function withReload(
  proposal: Proposal,
  { notebook }: Target,
  { signal, trans }: ToolContext
): Promise<Proposal> {
  const { outdated, graph } = await freshDataflow(notebook, signal);
  if (outdated.length === 0) {
    return proposal;
  }
  const files = outdated.join(', ');
  return {
    ...proposal,
    title: trans.__('%1, after reloading %2', proposal.title, files),
    async run(control) {
      await reloadModules(notebook.kernel, graph, signal);
      const result = await proposal.run(control);
      return { ...result, text: `Reloaded ${files}. ${result.text}` };
    }
  };
}
