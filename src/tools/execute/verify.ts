import { describeResults } from '../../workspace/verify/describe';
import {
  describeEffects,
  outsideEffects
} from '../../workspace/verify/effects';
import { countOf } from '../../workspace/verify/report';
import { isMarked } from '../../workspace/verify/tags';
import { Verifier } from '../../workspace/verify/verifier';
import { progressOf } from '../../workspace/verify/wording';
import { Target } from '../target';
import { Control, Proposal, ToolContext, ToolResult } from '../tool';

/** `run_notebook` with the scope `verify`. It needs no kernel of the user's. */
export function proposeVerify(
  verifier: Verifier,
  target: Target,
  { signal, trans }: ToolContext
): Proposal {
  const cells = verifier
    .cells()
    .filter(cell => cell.source.trim() && !isMarked(cell, 'skip'));
  const effects = describeEffects(outsideEffects(cells), trans);
  return {
    title: trans._n(
      'Verify %1 cell in a clean kernel',
      'Verify %1 cells in a clean kernel',
      cells.length
    ),
    code: cells.map(cell => cell.source).join('\n\n'),
    caution: effects.join(' ') || undefined,
    async run(control) {
      const unsubscribe = verifier.subscribe(() => {
        control.report({ output: progressOf(verifier.results ?? [], trans) });
      });
      try {
        return await follow(verifier, target, control, signal);
      } finally {
        unsubscribe();
      }
    }
  };
}

/** Waits for a verification for as long as the user wants to. */
async function follow(
  verifier: Verifier,
  target: Target,
  control: Control,
  signal: AbortSignal
): Promise<ToolResult> {
  const running = verifier.run(signal);
  const ended = running.catch(() => undefined);
  for (let choice; (choice = await control.whenSlow(ended));) {
    if (choice === 'go-on') {
      return {
        text: 'The verification is still running, and the user chose to go on. They will see its result in the notebook.'
      };
    }
    if (choice === 'interrupt') {
      verifier.stop();
      break;
    }
  }
  const results = await running;
  const died = results.some(it => it.status === 'error' && !it.failure);
  const notes = [
    !died && countOf(results, 'not-run') > 0 && 'The user stopped it.',
    !verifier.current && 'The notebook has changed since it began.'
  ];
  const text = describeResults(results, id => target.short(id));
  return {
    text: [text, ...notes].filter(Boolean).join('\n\n'),
    failed: countOf(results, 'error') + countOf(results, 'not-run') > 0
  };
}
