import { DISCOVER, sidecell } from '../harness/contenders';
import { Lab } from '../harness/lab';
import { fixedTokens, lastMessage, messageTokens } from '../harness/requests';
import { atMost, count, Row, tokens } from '../harness/row';
import { Visit } from '../harness/visit';

/** A window for which Sidecell chooses the compact prompt. */
const SMALL_WINDOW = 8192;

export async function prompt(lab: Lab): Promise<Row[]> {
  const [code, explain] = await lab.visit(sidecell, async visit => {
    await visit.open(['']);
    return [await inMode(visit, 'code'), await inMode(visit, 'explain')];
  });
  lab.model.contextWindow = SMALL_WINDOW;
  const compact = await lab.visit(sidecell, async visit => {
    await visit.open(['']);
    return inMode(visit, 'code');
  });
  const peer = await lab.visitPeer(withDiscovery);
  const measure = 'Fixed prompt with tool schemas';
  return [
    { measure: `${measure}, \`code\``, ...atMost(2500, code, tokens), peer },
    { measure: `${measure}, \`explain\``, ...atMost(1700, explain, tokens) },
    { measure: `${measure}, compact`, ...atMost(1200, compact, tokens) }
  ];
}

async function inMode(visit: Visit, mode: string): Promise<number> {
  await visit.newChat();
  await visit.page
    .getByRole('combobox', { name: 'Mode', exact: true })
    .selectOption(mode);
  return fixedTokens((await visit.say('Hello')).exchanges[0]);
}

async function withDiscovery(visit: Visit): Promise<string> {
  await visit.newChat();
  const { exchanges } = await visit.say('Hello', [{ calls: [DISCOVER] }, {}]);
  const fixed = fixedTokens(exchanges[0]);
  const found = messageTokens(lastMessage(exchanges, /add-cell/));
  return `${count(fixed + found)} with discovery, ${count(fixed)} without`;
}
