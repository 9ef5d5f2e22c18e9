import { countTokens, fitting } from '../base/budget';
import { firstLine } from '../base/plain-text';
import { shownSource } from '../describe/cell-text';
import { describeOutputs } from '../describe/output-text';
import { Sampling } from '../model/model';
import { Cell } from '../notebook/cell';
import { shortIds } from '../notebook/cell-ids';
import { cueForBlocks, cueForCalls } from '../prompt/cues';
import { KnownCell, Placement } from '../protocol/blocks/placement';
import { CellRequest } from '../task/attachment';
import { EntryOf, TaskEntry } from '../task/entry';
import { mayEdit } from './calls/rights';
import { latestFailure } from './observe/overview';
import { RequestSetup } from './request-setup';

/** A small model that writes more than this has usually lost its way. */
const REPLY_TOKENS = { code: 700, explanation: 1200 };
/** A low temperature gives the best first try, and after two failures only the same code again. */
const TEMPERATURE = { usual: 0.2, afresh: 0.7 };
const REQUEST_TOKENS = 150;

/** How the next reply is asked for, and how it is read. */
export interface NextReply {
  cue: string;
  placement?: Placement;
  sampling?: Sampling;
  /** Whether the model is not shown the tries that have just failed. */
  afresh?: boolean;
}

/** A call of this turn that has ended. */
interface Step {
  start?: EntryOf<'tool-started'>;
  end: EntryOf<'tool-ended'>;
}

/** Where the work on the latest message stands. */
interface Progress {
  text: string;
  /** What a cell action asks for. */
  request?: CellRequest;
  steps: Step[];
  /** Whether a call has succeeded. */
  advanced: boolean;
  /** The cell whose run has just failed. */
  failed?: Cell;
  /** Whether a repair of it has failed too. */
  afresh: boolean;
}

export function nextReply(
  entries: readonly TaskEntry[],
  cells: readonly Cell[],
  setup: RequestSetup
): NextReply {
  const progress = progressOf(entries, cells);
  const { request, steps } = progress;
  if (setup.protocolName !== 'blocks') {
    const action = steps.length === 0 ? request?.action : undefined;
    const cue = cueForCalls({
      edits: action === 'edit',
      fixes: action === 'fix',
      after: action === 'add' && request?.ids.at(-1)
    });
    return { cue };
  }
  const placement = placementOf(progress, cells, setup);
  return {
    cue: concernsLeftCode(entries, cells)
      ? ''
      : cueOf(progress, placement, cells, setup),
    placement,
    sampling: samplingOf(progress, placement),
    afresh: progress.afresh
  };
}

/** Code that the model has left running, or its late result, comes with advice of its own. */
function concernsLeftCode(
  entries: readonly TaskEntry[],
  cells: readonly Cell[]
): boolean {
  const last = entries.findLast(({ type }) =>
    ['reply', 'code-ended'].includes(type)
  );
  const result = entries.findLast(entry => entry.type === 'tool-ended');
  return last?.type === 'code-ended'
    ? last.wakes === true
    : result?.status === 'unfinished' && cells.some(cell => cell.running);
}

function progressOf(
  entries: readonly TaskEntry[],
  cells: readonly Cell[]
): Progress {
  const message = entries.findLast(entry => entry.type === 'user');
  const since = entries.slice(entries.findLastIndex(it => it === message));
  const starts = since.filter(entry => entry.type === 'tool-started');
  const steps = since
    .filter(entry => entry.type === 'tool-ended')
    .filter(({ status }) => status !== 'skipped')
    .map(end => ({ end, start: starts.find(it => it.callId === end.callId) }));
  const ran = steps.findLast(({ start }) => start?.code !== undefined);
  const failed =
    ran?.end.status === 'error'
      ? cells.find(cell => cell.id === ran.start?.cell?.id && cell.failed)
      : undefined;
  return {
    text: message?.text ?? '',
    request: message?.mode?.cells,
    steps,
    advanced: steps.some(({ end }) => end.status === 'ok'),
    failed,
    afresh: failed !== undefined && steps.at(-2)?.end.status === 'error'
  };
}

function placementOf(
  progress: Progress,
  cells: readonly Cell[],
  setup: RequestSetup
): Placement {
  const { request, steps, advanced, failed, afresh } = progress;
  const short = shortIds(cells);
  const replacedWhole = (cell: Cell): boolean =>
    request?.action === 'edit' || (afresh && wasWrittenIn(steps, cell));
  const known = (cell: Cell): KnownCell => ({
    id: short(cell.id),
    type: cell.type,
    source: shownSource(cell.source),
    failingLine: replacedWhole(cell) ? undefined : failingLineOf(cell)
  });
  const rewrites = request && request.action !== 'add' && !advanced;
  const asked = cells.filter(({ id }) => request?.ids.includes(short(id)));
  const targets = failed ? [failed] : rewrites ? asked : [];
  return {
    use: blockUse(progress, setup),
    codeWanted: targets.length > 0 || (request !== undefined && !advanced),
    targets: targets.map(known),
    failing: request ? [] : cells.filter(cell => cell.failed).map(known),
    ids: cells.map(({ id }) => short(id)),
    after: request?.action === 'add' ? request.ids.at(-1) : undefined,
    done: failed
      ? []
      : steps.flatMap(({ start, end }) =>
          end.status === 'ok' ? (start?.code ?? []) : []
        ),
    subtask: setup.depth > 0
  };
}

/** Whether the cell holds nothing of the user's. */
function wasWrittenIn(steps: readonly Step[], { id }: Cell): boolean {
  return steps
    .flatMap(({ start }) => start?.changes ?? [])
    .some(
      it =>
        (it.kind === 'insert' || (it.kind === 'edit' && !it.before.trim())) &&
        it.cellId === id
    );
}

function blockUse(
  { request, advanced }: Progress,
  { mode, project, tools }: RequestSetup
): Placement['use'] {
  const edits = mayEdit(mode, project.notebook);
  if (request && request.action !== 'fix') {
    return advanced ? 'shown' : 'written';
  }
  if (!tools.some(({ name }) => name === 'execute_cell')) {
    return edits ? 'written' : 'shown';
  }
  return edits ? 'run' : 'scratch';
}

function cueOf(
  { text, request, steps, advanced, failed, afresh }: Progress,
  { use, targets }: Placement,
  cells: readonly Cell[],
  { connection, language }: RequestSetup
): string {
  const last = steps.at(-1);
  const runs = use === 'run' || use === 'scratch';
  const asksForCell = request && !advanced && !failed;
  const [only] = targets.length === 1 ? targets : [];
  const succeeded = last?.end.status === 'ok';
  const start = runs && !request && !last;
  const failing = start ? latestFailure(cells) : undefined;
  return cueForBlocks({
    language,
    start,
    noFailure: !failing,
    fixes: asksForCell && request.action === 'fix',
    failingCell: failing && shortIds(cells)(failing.id),
    failure: failing && errorOf(failing),
    rewritten: asksForCell && only && `cell ${only.id}`,
    tag: only?.type === 'code' ? language : 'markdown',
    rewritesSeveral: asksForCell && !only && request.action !== 'add',
    adds: asksForCell && request.action === 'add',
    error: failed && !afresh && errorOf(failed),
    earlierError: failed && afresh && errorOf(failed),
    unseenChart:
      succeeded && !connection.vision && last.end.images !== undefined,
    written: succeeded && (!runs || request !== undefined),
    request:
      succeeded && runs && !request && fitting(text, REQUEST_TOKENS, 'end')
  });
}

function failingLineOf(cell: Cell): number | undefined {
  const errors = cell.outputs().filter(it => it.output_type === 'error');
  const [, line] =
    /In ?\[\d+\], line (\d+)/.exec(describeOutputs(errors).text) ?? [];
  return line ? Number(line) : undefined;
}

/** The error's name and message, without its traceback. */
function errorOf(cell: Cell): string {
  const errors = cell
    .outputs()
    .filter(output => output.output_type === 'error')
    .map(error => ({ ...error, traceback: [] }));
  return firstLine(describeOutputs(errors).text, 200);
}

function samplingOf(
  { afresh }: Progress,
  { use, targets }: Placement
): Sampling {
  const rewritten = countTokens(targets.map(({ source }) => source).join('\n'));
  return {
    temperature: afresh ? TEMPERATURE.afresh : TEMPERATURE.usual,
    maxOutput:
      use === 'shown' ? REPLY_TOKENS.explanation : REPLY_TOKENS.code + rewritten
  };
}
