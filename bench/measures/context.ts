import { randomUUID } from 'node:crypto';
import { CellSpec } from '../../ui-tests/harness/notebook';
import { peerCommand, sidecell } from '../harness/contenders';
import { Lab } from '../harness/lab';
import { lastMessage, messageTokens } from '../harness/requests';
import { count, median, ms, repeat, Row, tokens } from '../harness/row';
import { Visit } from '../harness/visit';

const FEW = 3;
const RUNS = 5;

interface Context {
  size: number;
  tokens: number;
  /** From Enter to the request. */
  time: number;
}

export async function context(lab: Lab): Promise<Row[]> {
  // The page is slowest at first, which must not flatter the comparison with a few cells.
  const [many, few, most] = await lab.visit(sidecell, async visit => [
    await firstRequest(visit, 500),
    await firstRequest(visit, FEW),
    await firstRequest(visit, 5000)
  ]);
  const peer = await lab.visitPeer(visit => listing(visit, 500));
  return [{ ...rowOf(many, few, 30), peer }, rowOf(most, few, 100)];
}

function rowOf(own: Context, few: Context, limit: number): Row {
  const added = own.time - few.time;
  return {
    measure: `Notebook context at ${count(own.size)} cells`,
    target: {
      text: `≤ 2,000 tokens, ≤ ${ms(limit)}`,
      met: own.tokens <= 2000 && added <= limit
    },
    sidecell: `${tokens(own.tokens)}, ${ms(added)} of ${count(own.time)}`
  };
}

/** Every tenth is Markdown. Each of the others has run, and builds on the one before. */
function cells(length: number): CellSpec[] {
  return Array.from({ length }, (_, at): CellSpec => {
    const id = randomUUID();
    if (at % 10 === 0) {
      return { id, cell_type: 'markdown', source: `## Part ${at / 10}` };
    }
    const before = at === 1 ? 0 : `total_${at - (at % 10 === 1 ? 2 : 1)}`;
    return {
      id,
      source: `total_${at} = ${before} + ${at}\nprint("so far", total_${at})`,
      execution_count: at,
      outputs: [
        { output_type: 'stream', name: 'stdout', text: `so far ${at}\n` }
      ]
    };
  });
}

async function firstRequest(visit: Visit, size: number): Promise<Context> {
  await visit.open(cells(size), `${size}.ipynb`);
  const turns = await repeat(RUNS, async () => {
    await visit.newChat();
    await visit.settle();
    return visit.say('Hello');
  });
  return {
    size,
    tokens: messageTokens(lastMessage(turns[0].exchanges, /total_1\b/)),
    time: median(turns.map(it => it.exchanges[0].arrived - it.sent))
  };
}

/** The peer sends no context by itself. Its cheapest view is the list of cells. */
async function listing(visit: Visit, size: number): Promise<string> {
  await visit.open(cells(size));
  await visit.newChat();
  const { exchanges } = await visit.say('Hello', [
    { calls: [peerCommand('get-notebook-info')] },
    {}
  ]);
  const listed = lastMessage(exchanges, RegExp(`"cellCount":${size}`));
  return `${tokens(messageTokens(listed))}, without sources`;
}
