import { sidecell } from '../harness/contenders';
import { Lab } from '../harness/lab';
import { ms, Row, sum } from '../harness/row';
import { Visit } from '../harness/visit';

const CHARACTERS = 20_000;
const CODE_BLOCKS = 49;
const CHUNKS = 4000;
const DURATION = 20_000;

export async function streaming(lab: Lab): Promise<Row[]> {
  const ours = await lab.visit(sidecell, longTasks);
  const theirs = await lab.visitPeer(longTasks);
  const figure = (tasks: number[]) =>
    `${ms(sum(tasks))}, longest ${ms(Math.max(0, ...tasks))}`;
  return [
    {
      measure: 'Long tasks while 20,000 characters stream in 4,000 chunks',
      target: {
        text: '≤ 300 ms, none over 100',
        met: sum(ours) <= 300 && ours.every(task => task <= 100)
      },
      sidecell: figure(ours),
      peer: theirs && figure(theirs)
    }
  ];
}

function section(index: number): string {
  return `### Step ${index}

Group the **sales** by \`region\`, and compare each month with the one before:

- rows without a date are left out
- the result is sorted by *growth*

\`\`\`python
monthly_${index} = df.groupby(["region", "month"])["revenue"].sum()
growth = monthly_${index}.groupby(level=0).pct_change().dropna()
for (region, month), value in growth.nlargest(3).items():
    print(f"{region} {month}: {value:.1%}")
\`\`\`

`;
}

function pieces(): string[] {
  const sections = Array.from({ length: CODE_BLOCKS }, (_, at) => section(at));
  const text = sections.join('').padEnd(CHARACTERS, 'That is all. ');
  return text.match(new RegExp(`.{1,${CHARACTERS / CHUNKS}}`, 'gs')) ?? [];
}

/** The durations of the tasks over 50 ms, from Enter until the page is at rest again. */
async function longTasks(visit: Visit): Promise<number[]> {
  await visit.open(['']);
  await visit.newChat();
  await visit.settle();
  const tasks = await visit.page.evaluateHandle(() => {
    const durations: number[] = [];
    new PerformanceObserver(list =>
      durations.push(...list.getEntries().map(({ duration }) => duration))
    ).observe({ type: 'longtask' });
    return durations;
  });
  await visit.say('Explain.', [
    { paced: { pieces: pieces(), duration: DURATION } }
  ]);
  await visit.settle();
  return tasks.jsonValue();
}
