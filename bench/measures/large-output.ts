import { Call } from '../../ui-tests/mock/reply';
import { peerCommand, sidecell } from '../harness/contenders';
import { Lab } from '../harness/lab';
import { lastMessage, messageTokens } from '../harness/requests';
import { atMost, Row, tokens } from '../harness/row';
import { Visit } from '../harness/visit';

/** 50,000 lines of 100 bytes. */
const PRINT = `print("\\n".join(f"line {n:05} " + "the quick brown fox jumps over a lazy dog - " * 2 for n in range(50_000)))`;

export async function largeOutput(lab: Lab): Promise<Row[]> {
  const ours = await lab.visit(sidecell, visit =>
    resultTokens(visit, { name: 'execute_cell', args: { cell_id: 'c0' } })
  );
  const theirs = await lab.visitPeer(visit =>
    resultTokens(visit, peerCommand('run-cell', { cellId: 'c0' }))
  );
  return [
    {
      measure: 'A cell that prints 5 MB',
      ...atMost(4000, ours, tokens),
      peer: theirs === undefined ? undefined : tokens(theirs)
    }
  ];
}

async function resultTokens(visit: Visit, run: Call): Promise<number> {
  await visit.open([PRINT]);
  await visit.newChat();
  const exchanges = await visit.send('Run it.', [
    { calls: [run] },
    { text: 'Done.' }
  ]);
  return messageTokens(lastMessage(exchanges, /line 49999/));
}
