import { sidecell } from '../harness/contenders';
import { Lab } from '../harness/lab';
import { requestTokens } from '../harness/requests';
import {
  atMost,
  count,
  median,
  ms,
  repeat,
  Row,
  sum,
  times,
  tokens
} from '../harness/row';
import { ADD, FIX, perform, salesCells, Task } from '../harness/sales';
import { Visit } from '../harness/visit';

const LATENCY = 1000;
const RUNS = 5;

const TASKS = [
  { name: 'Add a cell, run it, answer', task: ADD, limit: 5800, share: 0.52 },
  { name: 'Fix a KeyError and rerun', task: FIX, limit: 7700, share: 0.42 }
];

interface Cost {
  requests: number;
  tokens: number;
  time: number;
}

export async function tasks(lab: Lab): Promise<Row[]> {
  const ours = await lab.visit(sidecell, async visit => {
    await visit.open(['']);
    return costs(visit, 'sidecell');
  });
  const theirs = await lab.visitPeer(async visit => {
    await visit.open(['']);
    return {
      prompted: await costs(visit, 'prompted'),
      best: await costs(visit, 'best')
    };
  });
  return TASKS.flatMap(({ name, limit, share }, index): Row[] => {
    const cost = ours[index];
    const [prompted, best] = [theirs?.prompted[index], theirs?.best[index]];
    const both = (figure: (cost: Cost) => string) =>
      prompted && best && `${figure(prompted)}; at best ${figure(best)}`;
    const ratio = prompted && cost.time / prompted.time;
    return [
      {
        measure: name,
        target: {
          text: `2 requests, ≤ ${tokens(limit)}`,
          met: cost.requests === 2 && cost.tokens <= limit
        },
        sidecell: `${cost.requests} requests, ${tokens(cost.tokens)}`,
        peer: both(it => `${it.requests}, ${count(it.tokens)}`)
      },
      {
        measure: 'Its wall time at 1 s a request, against the peer as prompted',
        ...(ratio && atMost(share, ratio, times)),
        sidecell: ms(cost.time) + (ratio ? `, ${times(ratio)}` : ''),
        peer: both(it => ms(it.time))
      }
    ];
  });
}

function costs(
  visit: Visit,
  sequence: keyof Pick<Task, 'sidecell' | 'prompted' | 'best'>
): Promise<Cost[]> {
  return repeat(TASKS.length, async index => {
    const { task } = TASKS[index];
    const turns = await repeat(RUNS, async () => {
      await visit.runAfresh(salesCells(task.lastCell));
      await visit.newChat();
      await visit.settle();
      return perform(visit, task, task[sequence], LATENCY);
    });
    const { exchanges } = turns[0];
    return {
      requests: exchanges.length,
      tokens: sum(exchanges.map(({ body }) => requestTokens(body))),
      time: median(turns.map(({ sent, answered }) => answered - sent))
    };
  });
}
