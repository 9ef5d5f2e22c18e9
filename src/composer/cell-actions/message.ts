import { DEFAULT_MODE, Mode, rightTo } from '../../modes/mode';
import { substitute } from '../../prompt/template';
import { Attachment, UserMessage } from '../../task/attachment';
import { Cell } from '../../notebook/cell';
import { shortIds } from '../../notebook/cell-ids';
import { Kernel } from '../../notebook/kernel';
import { Translation } from '../../base/translation';
import { describeVariables, listVariables } from '../../notebook/variables';
import { Notebook } from '../../workspace/workspace';
import { mayEdit } from '../../agent/calls/rights';
import { cellAttachments } from '../mentions/cells';
import { Action } from './actions';

const MOST_VARIABLES = 6;
const KERNEL_PATIENCE_MS = 3000;
const NAME = /[\p{L}_][\p{L}\p{N}_.]*/gu;

/** What an action is about. */
export interface Subject {
  cellIds: readonly string[];
  /** The text that is selected in the one cell. */
  selection?: string;
}

/** Builds an action's message, with everything that the model would otherwise have to ask for. */
export async function actionMessage(
  action: Action,
  request: {
    subject: Subject;
    typed?: string;
    notebook: Notebook;
    mode?: Mode;
  },
  trans: Translation
): Promise<UserMessage> {
  const { subject, typed, notebook, mode } = request;
  const ids = subject.cellIds.map(shortIds(notebook.cells()));
  const names = new Map([
    ['ids', `cell${ids.length > 1 ? 's' : ''} ${ids.join(', ')}`]
  ]);
  const text = substitute(action.prose.trim(), names);
  return {
    text: typed ?? action.says ?? '',
    attachments: [
      ...(await attachmentsOf(subject, notebook, trans)),
      { kind: 'instructions', label: action.label, text }
    ],
    mode: modeFor(action, ids, notebook.path, mode)
  };
}

/** The cells with their outputs, the selection, and the variables that the cells name. */
export async function attachmentsOf(
  { cellIds, selection }: Subject,
  notebook: Notebook,
  trans: Translation
): Promise<Attachment[]> {
  const cells = notebook.cells().filter(({ id }) => cellIds.includes(id));
  if (cells.length < cellIds.length || cells.some(cell => cell.private)) {
    throw new Error(trans.__('The cell has been deleted, or made private.'));
  }
  const attached = await Promise.all(
    cells.map(cell => cellAttachments(cell, notebook, trans))
  );
  return [
    ...attached.flat(),
    ...(selection ? [selectionAttachment(selection, trans)] : []),
    ...(await variablesOf(cells, notebook.kernel))
  ];
}

export function selectionAttachment(
  text: string,
  trans: Translation
): Attachment {
  return { kind: 'selection', label: trans.__('Selection'), text };
}

function modeFor(
  { does }: Action,
  ids: string[],
  path: string,
  own?: Mode
): UserMessage['mode'] {
  if (does === 'read') {
    return { slug: 'explain', readOnly: true };
  }
  const needs = does === 'fix' ? 'execute' : 'edit';
  const able = own && mayEdit(own, path) && rightTo(own, needs);
  return { slug: able ? own.slug : DEFAULT_MODE, cells: { action: does, ids } };
}

/** Waits only briefly for the kernel, since the message is still useful without variables. */
async function variablesOf(
  cells: readonly Cell[],
  kernel: Kernel
): Promise<Attachment[]> {
  const code = cells.filter(({ type }) => type === 'code');
  if (code.length === 0 || kernel.status !== 'idle') {
    return [];
  }
  const describe = async (signal: AbortSignal): Promise<Attachment[]> => {
    const { summaries } = await listVariables(kernel, signal);
    const names = namesIn(code)
      .filter(name => Object.hasOwn(summaries, name))
      .slice(0, MOST_VARIABLES);
    const described =
      names.length > 0 ? await describeVariables(kernel, names, signal) : [];
    return names.map((label, index) => ({
      kind: 'variable',
      label,
      text: described[index]?.text
    }));
  };
  return describe(AbortSignal.timeout(KERNEL_PATIENCE_MS)).catch(() => []);
}

/** Tries each word with and without its dotted suffix, since a dot is part of a name only in R. */
function namesIn(cells: readonly Cell[]): string[] {
  const words = cells.flatMap(({ source }) => source.match(NAME) ?? []);
  return [...new Set(words.flatMap(word => [word, word.replace(/\..*/, '')]))];
}
