import { MOCK_MODEL } from '../../ui-tests/mock';
import { Call } from '../../ui-tests/mock/reply';
import { peerCommand, sidecell } from '../harness/contenders';
import { DELAY } from '../harness/distant';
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
  /** When the first request arrived. */
  began: number;
}

export async function step(lab: Lab): Promise<Row[]> {
  const ours = await lab.visit(sidecell, visit => timing(visit, runLastCell));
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

export async function distantStep(lab: Lab): Promise<Row[]> {
  const { distant, server } = lab;
  const profile = { name: 'Distant', baseUrl: distant.url, model: MOCK_MODEL };
  await server.fetch('sidecell/models/profiles', {
    method: 'POST',
    body: JSON.stringify(profile)
  });
  const { step, began } = await lab.visit(sidecell, async visit => {
    await visit.open([''], 'other.ipynb');
    await visit.newChat();
    await visit.page
      .getByRole('combobox', { name: 'Model', exact: true })
      .selectOption({ label: profile.name });
    return timing(visit, runLastCell);
  });
  if (distant.handshakes.length === 0) {
    throw new Error('The requests did not go through the TLS endpoint.');
  }
  const later = distant.handshakes.filter(time => time > began).length;
  return [
    {
      measure: `The same step through TLS, with ${DELAY} ms of delay`,
      target: { text: 'no later handshake', met: later === 0 },
      sidecell: `${ms(step)}, ${later} later handshakes`
    }
  ];
}

/** Sidecell pauses a model that repeats a call, so the id has two lengths. */
function runLastCell(index: number): Call {
  const id = index % 2 ? LAST_CELL.short : LAST_CELL.full;
  return { name: 'execute_cell', args: { cell_id: id } };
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
  return { step: median(gaps), bare, began: exchanges[0].arrived };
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
