import { ChatRequest } from '../../ui-tests/mock/check';
import { sidecell } from '../harness/contenders';
import { Lab } from '../harness/lab';
import { TimedReply } from '../harness/model';
import { beginsWith, lastMessage, requestTokens } from '../harness/requests';
import {
  atMost,
  count,
  median,
  ms,
  repeat,
  Row,
  sum,
  times
} from '../harness/row';
import { Visit } from '../harness/visit';

const CELLS = 10;
const STEPS_A_TURN = 50;
/** The steps at which time and memory are taken. */
const [EARLY, MIDDLE, LATE] = [200, 1100, 2000];
/** Growth that is quadratic would be 2.4 times as large in the second half. */
const LINEAR = 1.25;

interface Course {
  /** For each turn, the mean time of a step. */
  stepTimes: number[];
  /** In bytes, at the three marks. */
  heaps: number[];
  requests: number;
  /** For each request that does not begin with the one before, whether it is shorter. */
  rewrites: boolean[];
}

export function longTask(lab: Lab): Promise<Row[]> {
  return lab.visit(sidecell, async visit => {
    const course = await work(visit);
    // The first new page finds the last run's output kept, and so loads the task unasked.
    await openAfresh(visit);
    const reopening = median(await repeat(3, () => reopen(visit)));
    return [
      {
        measure: 'Reopening a 2,000-step task',
        ...atMost(1000, reopening, ms)
      },
      timeRow(course),
      memoryRow(course),
      prefixRow(course)
    ];
  });
}

function timeRow({ stepTimes }: Course): Row {
  const upTo = (step: number) =>
    sum(stepTimes.slice(0, step / STEPS_A_TURN).slice(-2)) / 2;
  const [early, late] = [upTo(EARLY), upTo(LATE)];
  return {
    measure: 'Time for a step, at step 2,000 against step 200',
    ...atMost(2, late / early, times),
    sidecell: `${times(late / early)}: ${count(late)} against ${ms(early)}`
  };
}

function memoryRow({ heaps }: Course): Row {
  const [early, middle, late] = heaps;
  return {
    measure: 'Page memory at steps 200, 1,100 and 2,000',
    target: {
      text: 'at most linear',
      met: late - middle <= LINEAR * (middle - early)
    },
    sidecell: `${heaps.map(bytes => (bytes / 1e6).toFixed(1)).join(', ')} MB`
  };
}

function prefixRow({ requests, rewrites }: Course): Row {
  return {
    measure: 'Its requests that begin with the one before',
    target: { text: 'all, but on condensing', met: rewrites.every(Boolean) },
    sidecell: `${count(requests - 1 - rewrites.length)} of ${count(requests - 1)}`
  };
}

/** Every eighth step of a turn changes and runs a cell, and the others read one. */
function replyAt(step: number): TimedReply {
  const id = `c${step % CELLS}`;
  const replace = `values = [n * ${step} for n in range(8)]\nprint("step", ${step}, values)`;
  const call =
    (step % STEPS_A_TURN) % 8
      ? { name: 'read_notebook', args: { cell_ids: [id] } }
      : { name: 'edit_cell', args: { cell_id: id, replace, run: true } };
  return { text: `Now cell ${id}.`, calls: [call] };
}

async function work(visit: Visit): Promise<Course> {
  await visit.open(Array(CELLS).fill('values = []'));
  await visit.newChat();
  const course: Course = {
    stepTimes: [],
    heaps: [],
    requests: 0,
    rewrites: []
  };
  let previous: ChatRequest | undefined;
  for (let done = 0; done < LATE; done += STEPS_A_TURN) {
    const calls = Array.from({ length: STEPS_A_TURN - 1 }, (_, at) =>
      replyAt(done + at)
    );
    const { exchanges, sent, answered } = await visit.say('Go on.', [
      ...calls,
      {}
    ]);
    lastMessage(exchanges, RegExp(`step ${done + calls.length - 1} \\[0,`));
    const time = (answered - sent) / STEPS_A_TURN;
    course.stepTimes.push(time);
    console.error(`Up to step ${done + STEPS_A_TURN}: ${ms(time)} a step`);
    for (const { body } of exchanges.filter(({ body }) => body.tools)) {
      course.requests++;
      if (previous && !beginsWith(body, previous)) {
        course.rewrites.push(requestTokens(body) < requestTokens(previous));
      }
      previous = body;
    }
    if ([EARLY, MIDDLE, LATE].includes(done + STEPS_A_TURN)) {
      course.heaps.push(await heapSize(visit));
    }
  }
  return course;
}

async function heapSize(visit: Visit): Promise<number> {
  const { page } = visit;
  await visit.settle(1500);
  const devTools = await page.context().newCDPSession(page);
  await devTools.send('HeapProfiler.collectGarbage');
  const { usedSize } = await devTools.send('Runtime.getHeapUsage');
  await devTools.detach();
  return usedSize;
}

async function openAfresh(visit: Visit): Promise<void> {
  await visit.load();
  await visit.open();
  await visit.settle();
}

/** In a page that has just loaded: from the command that opens the panel to the last answer. */
async function reopen(visit: Visit): Promise<number> {
  await openAfresh(visit);
  const start = Date.now();
  const shown = await visit.timeUntil(sidecell.chat, visit.lastWord, () =>
    visit.command('sidecell:open')
  );
  return shown - start;
}
