/** The notebook and the two tasks on which both assistants are compared. */
import { Call } from '../../ui-tests/mock/reply';
import { DISCOVER, peerCommand } from './contenders';
import { TimedReply } from './model';
import { lastMessage } from './requests';
import { Turn, Visit } from './visit';

const LAST = '7c9e6679-7425-40de-944b-e07fc1f90ae7';
/** As Sidecell shows it to the model. */
export const LAST_CELL = { full: LAST, short: LAST.slice(0, 8) };

export function salesCells(
  last = 'df.head()'
): { id: string; source: string }[] {
  return [
    {
      id: '1b4e28ba-2fa1-41d2-883f-0016d3cca427',
      source: 'import pandas as pd'
    },
    {
      id: 'f47ac10b-58cc-4372-a567-0e02b2c3d479',
      source: `df = pd.DataFrame({
    "region": ["north", "south", "east", "west"] * 30,
    "units": range(120),
    "revenue": [2.5 * n for n in range(120)],
})`
    },
    { id: LAST, source: last }
  ];
}

/** The calls of each reply before the answer. */
type Sequence = Call[][];

export interface Task {
  lastCell: string;
  message: string;
  sidecell: Sequence;
  /** As the peer's prompt orders. */
  prompted: Sequence;
  /** The fewest requests that its commands allow, if a model knew them by heart. */
  best: Sequence;
}

const SUM = 'df.groupby("region")["revenue"].sum()';
const RESULT = /west\s+4575\.0/;

const addCell = peerCommand('add-cell', { content: SUM });
// Without an id it runs the active cell, which is the one just added.
const runAdded = peerCommand('run-cell');
const mend = [
  peerCommand('set-cell-content', { cellId: LAST, content: SUM }),
  peerCommand('run-cell', { cellId: LAST })
];

export const ADD: Task = {
  lastCell: 'df.head()',
  message: 'Add a cell that sums revenue by region, and run it.',
  sidecell: [[{ name: 'execute_cell', args: { code: SUM } }]],
  prompted: [[DISCOVER], [addCell], [runAdded]],
  best: [[addCell, runAdded]]
};

export const FIX: Task = {
  lastCell: 'df["Revenue"].groupby(df["region"]).sum()',
  message: 'Fix the KeyError in cell 3 and rerun it.',
  sidecell: [
    [
      {
        name: 'edit_cell',
        args: { cell_id: LAST_CELL.short, replace: SUM, run: true }
      }
    ]
  ],
  prompted: [
    [DISCOVER],
    [peerCommand('get-notebook-info')],
    [peerCommand('get-cell-info', { cellId: LAST })],
    mend
  ],
  best: [[peerCommand('get-cell-info')], mend]
};

/** Throws unless the model is sent the right sums in the end. */
export async function perform(
  visit: Visit,
  { message }: Task,
  sequence: Sequence,
  latency = 0
): Promise<Turn> {
  const replies: TimedReply[] = [...sequence.map(calls => ({ calls })), {}];
  const turn = await visit.say(
    message,
    replies.map(reply => ({ ...reply, latency }))
  );
  lastMessage(turn.exchanges, RESULT);
  return turn;
}
