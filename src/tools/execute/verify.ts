import { findingsIn, forCard } from './findings';
import { describeResults } from './verify-report';
import { Questions } from './verify-questions';
import { countOf } from '../../verify/report';
import { isMarked } from '../../verify/tags';
import { progressOf } from '../../verify/wording';
import { Target } from '../target';
import { Control, Proposal, ToolContext, ToolResult } from '../tool';
import { shownCode } from './shown-code';

/** `run_notebook` with the scope `verify`. It needs no kernel of the user's. */
export function proposeVerify(
  target: Target,
  { signal, trans }: ToolContext
): Proposal {
  const { notebook } = target;
  const { verifier } = notebook;
  const cells = verifier
    .cells()
    .filter(cell => cell.source.trim() && !isMarked(cell, 'skip'));
  const ids = new Set(cells.map(cell => cell.id));
  // The code is logged, so it is taken from the cells that leave out what is private.
  const logged = notebook.cells().filter(cell => ids.has(cell.id));
  return {
    title: trans._n(
      'Verify %1 cell in a clean kernel',
      'Verify %1 cells in a clean kernel',
      cells.length
    ),
    ...shownCode(logged),
    async run(control) {
      const unsubscribe = verifier.subscribe(() =>
        control.report({ output: progressOf(verifier, trans) })
      );
      return follow(target, control, { signal, trans }).finally(unsubscribe);
    }
  };
}

/** Waits for a verification for as long as the user wants to, and puts its questions to them. */
async function follow(
  { notebook, path }: Target,
  control: Control,
  { signal, trans }: Pick<ToolContext, 'signal' | 'trans'>
): Promise<ToolResult> {
  const { verifier } = notebook;
  const questions = new Questions(control, trans);
  const running = verifier.run(questions.ask, signal);
  const choice = await questions.answerUntil(running);
  if (choice === 'go-on') {
    return {
      text: 'The verification is still running, and the user chose to go on. They will see its result in the notebook.'
    };
  }
  if (choice === 'interrupt') {
    verifier.stop();
  }
  const results = await running;
  const ended = results.some(
    it => it.gap === 'locked' || (it.status === 'error' && !it.failure)
  );
  const left = countOf(results, 'not-run');
  const parts = [
    describeResults(results, notebook),
    !ended && left > 0 && (questions.refusal ?? 'The user stopped it.'),
    !verifier.current && 'The notebook has changed since it began.'
  ];
  // What varies from run to run is no finding.
  const judged = results.map(it =>
    it.status === 'varies' ? { id: it.id, warnings: it.warnings } : it
  );
  return {
    findings: forCard(findingsIn(judged, notebook), path),
    text: parts.filter(Boolean).join('\n\n'),
    failed: countOf(results, 'error') + left > 0,
    raised: results
      .flatMap(({ id, failure }) =>
        failure ? notebook.shield(id, [failure]) : []
      )
      .find(output => output.output_type === 'error')?.ename
  };
}
