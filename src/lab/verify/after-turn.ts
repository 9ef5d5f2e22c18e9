import { IDocumentManager } from '@jupyterlab/docmanager';
import { Agent } from '../../agent/agent';
import { SHELL_TOOL } from '../../agent/permissions';
import { Policy } from '../../agent/policy';
import { Settings } from '../../agent/settings';
import { onTurnEnd } from '../../agent/turn-ends';
import { EntryOf, TaskEntry } from '../../task/entry';
import { isCellChange } from '../../notebook/change';
import { Verifier } from '../../verify/verifier';
import { Preferences } from '../preferences';
import { ServerPolicy } from '../../server/policy';
import { verifierAt } from './verifiers';

type Call = EntryOf<'tool-started'>;

interface Options {
  agent: Agent;
  documents: IDocumentManager;
  policy: ServerPolicy;
  preferences: Preferences;
}

/** After each turn that changed its notebook's code, offers a verification or starts one. */
export function verifyAfterTurns({
  agent,
  documents,
  policy,
  preferences
}: Options): void {
  onTurnEnd(agent, ({ busy, root }, since) => {
    const verifier = verifierAt(documents, root.workspace.path);
    const calls = root.tree.flatMap(({ log }) =>
      codeChanges(log.entries.filter(({ time }) => time >= since))
    );
    if (verifier && !verifier.current && calls.length > 0) {
      // Any call of an outside agent may be followed by another.
      const { agent: outsider, turnEnd } = root.log.state;
      // A cell that is still running must not be started a second time.
      const done = turnEnd?.status === 'done' && !outsider && !busy;
      propose(
        verifier,
        preferences.value,
        policy.value,
        done ? calls : undefined
      );
    }
  });
}

/** The calls that have changed a code cell of the task's own notebook. */
function codeChanges(entries: readonly TaskEntry[]): Call[] {
  const applied = new Set(
    entries.map(it => it.type === 'tool-ended' && it.applied && it.callId)
  );
  return entries
    .filter(entry => entry.type === 'tool-started')
    .filter(
      ({ callId, changes }) =>
        applied.has(callId) &&
        changes.some(
          it => isCellChange(it) && !it.notebook && it.cellType === 'code'
        )
    );
}

/** `calls` is absent for a turn that was stopped or failed. */
function propose(
  verifier: Verifier,
  { autoApprove, disabledTools, verifyAfterTurn }: Settings,
  policy: Policy,
  calls: Call[] | undefined
): void {
  const { alwaysAsk, disabledGroups } = policy;
  const noShell = [...disabledTools, ...policy.disabledTools].includes(
    SHELL_TOOL
  );
  const mayRun = ![...alwaysAsk, ...disabledGroups].includes('execute');
  // The right to edit a cell must not become the right to run it, or to run a command in it.
  const approved = calls?.every(
    ({ code }) =>
      code !== undefined || (autoApprove.includes('execute') && !noShell)
  );
  if (verifyAfterTurn === 'automatic' && mayRun && approved) {
    // If the kernel does not start, the offer leads to the reason.
    verifier.run().catch(() => verifier.setOffered(true));
  } else if (verifyAfterTurn !== 'never') {
    verifier.setOffered(true);
  }
}
