import { Call } from '../../ui-tests/mock/reply';
import { peerCommand, sidecell } from '../harness/contenders';
import { Lab } from '../harness/lab';
import { lastMessage } from '../harness/requests';
import { atMost, median, ms, Row, times } from '../harness/row';
import { LAST_CELL, salesCells } from '../harness/sales';
import { Visit } from '../harness/visit';

const STEPS = 21;
/** A model's time for a reply, in which the page has drawn the step before. */
const LATENCY = 300;

interface Timing {
  step: number;
  bare: number;
}

export async function step(lab: Lab): Promise<Row[]> {
  // Sidecell pauses a model that repeats a call, so the id has two lengths.
  const ours = await lab.visit(sidecell, visit =>
    timing(visit, index => ({
      name: 'execute_cell',
      args: { cell_id: index % 2 ? LAST_CELL.short : LAST_CELL.full }
    }))
  );
  const theirs = await lab.visitPeer(visit =>
    timing(visit, () => peerCommand('run-cell', { cellId: LAST_CELL.full }))
  );
  const ratio = ({ step, bare }: Timing) => `${times(step / bare)} ${ms(bare)}`;
  return [
    {
      measure: 'End of stream to next request, running one cell',
      target: theirs && { text: "≤ the peer's", met: ours.step <= theirs.step },
      sidecell: ms(ours.step),
      peer: theirs && ms(theirs.step)
    },
    {
      measure: 'The same in bare kernel round trips, with undo and data diffs',
      ...atMost(4, ours.step / ours.bare, times),
      sidecell: ratio(ours),
      peer: theirs && `${ratio(theirs)}, with neither`
    }
  ];
}

async function timing(
  visit: Visit,
  call: (index: number) => Call
): Promise<Timing> {
  await visit.open(['']);
  await visit.runAfresh(salesCells('1+1'));
  await visit.newChat();
  await visit.settle();
  const bare = await bareRoundTrip(visit);
  const replies = Array.from({ length: STEPS }, (_, index) => ({
    calls: [call(index)],
    latency: LATENCY
  }));
  const { exchanges } = await visit.say('Run it often.', [...replies, {}]);
  lastMessage(exchanges, /\n2$|"text\/plain":"2"/m);
  const gaps = exchanges
    .slice(1)
    .map(({ arrived }, index) => arrived - exchanges[index].ended);
  return { step: median(gaps), bare };
}

async function bareRoundTrip({ notebook }: Visit): Promise<number> {
  const trips = await notebook.evaluate(async ({ sessionContext }, count) => {
    const trips: number[] = [];
    while (trips.length < count) {
      await new Promise(resolve => setTimeout(resolve, 100));
      const start = performance.now();
      await sessionContext.session?.kernel?.requestExecute({ code: '1+1' })
        .done;
      trips.push(performance.now() - start);
    }
    return trips;
  }, STEPS);
  return median(trips);
}
