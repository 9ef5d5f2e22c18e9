import { sidecell } from '../harness/contenders';
import { Lab } from '../harness/lab';
import { beginsWith } from '../harness/requests';
import { Row } from '../harness/row';
import { ADD, FIX, perform, salesCells } from '../harness/sales';
import { Visit } from '../harness/visit';

export async function prefix(lab: Lab): Promise<Row[]> {
  const ours = await lab.visit(sidecell, it => extensions(it, 'sidecell'));
  const theirs = await lab.visitPeer(it => extensions(it, 'prompted'));
  const figure = (kept: boolean[]) =>
    `${kept.filter(Boolean).length} of ${kept.length}`;
  return [
    {
      measure: 'Requests that begin with the one before',
      target: { text: 'all', met: ours.every(Boolean) },
      sidecell: figure(ours),
      peer: theirs && figure(theirs)
    }
  ];
}

/** One chat of four turns, between which the user changes and runs the cells. */
async function extensions(
  visit: Visit,
  sequence: 'sidecell' | 'prompted'
): Promise<boolean[]> {
  await visit.open(['']);
  await visit.newChat();
  const bodies = [];
  for (const task of [ADD, FIX, ADD, FIX]) {
    await visit.runAfresh(salesCells(task.lastCell));
    const { exchanges } = await perform(visit, task, task[sequence]);
    bodies.push(...exchanges.map(({ body }) => body));
  }
  return bodies.slice(1).map((body, index) => beginsWith(body, bodies[index]));
}
