import { EntryOf, TaskEntry, TurnEnd } from '../../task/entry';
import { openTodos, todoText } from '../../task/todos';
import { finalReply } from '../ending';
import { RequestSetup } from '../request-setup';
import { cellsOf, TurnContext } from '../turn-context';
import { describesCall } from './described-call';
import { uncomputedFigures } from './uncomputed';

type Topic = EntryOf<'reminder'>['about'];

const MOST_NAMED = 6;

/**
 * Sends an answer back if it only describes a call, has figures that nothing computed, or leaves
 * work open. Each of these is done once. Gives the turn's end if that is not to be "done".
 */
export async function checkAnswer(
  turn: TurnContext
): Promise<TurnEnd | undefined> {
  const { host, log, setupBuilder, signal } = turn;
  const answer = log.state.completion ?? finalReply(log.entries)?.text;
  if (answer === undefined) {
    return undefined;
  }
  const setup = await setupBuilder.build(signal);
  const runsCode = setup.tools.some(({ name }) => name === 'execute_cell');
  if (runsCode && onlyDescribes(answer, turn, setup)) {
    const text = host.trans.__(
      'Paused, because the model described a step and did not take it.'
    );
    const advice = `you described a step, but nothing has run. ${howToRun(setup)}`;
    return remind(turn, 'call', advice)
      ? undefined
      : { status: 'stopped', text, remedy: 'continue' };
  }
  if (!(runsCode && (await sendBackFigures(answer, turn, setup)))) {
    remindOfOpenWork(turn);
  }
  return undefined;
}

function onlyDescribes(
  answer: string,
  { log }: TurnContext,
  { language, protocolName, tools }: RequestSetup
): boolean {
  const asked = log.entries.findLast(entry => entry.type === 'user');
  return (
    log.state.completion === undefined &&
    describesCall(answer, {
      asked: asked?.text ?? '',
      called: sinceLast(log.entries, ['user']).some(
        ({ type }) => type === 'tool-ended'
      ),
      // Under code blocks, a block in an answer is one that was meant to be shown.
      language: protocolName === 'blocks' ? undefined : language,
      tools: tools.map(({ name }) => name)
    })
  );
}

async function sendBackFigures(
  answer: string,
  turn: TurnContext,
  setup: RequestSetup
): Promise<boolean> {
  const { host, log } = turn;
  const known = { prompt: setup.system, cells: await cellsOf(turn) };
  const figures = uncomputedFigures(answer, log, known);
  if (figures.length === 0) {
    return false;
  }
  const more = figures.length > MOST_NAMED ? '; …' : '';
  const list = figures.slice(0, MOST_NAMED).join('; ') + more;
  const advice = `no output shows these figures of your answer: ${list}. Compute and print what the answer needs, and then give it again. ${howToRun(setup)}`;
  const sent = remind(turn, 'figures', advice);
  const text = sent
    ? host.trans.__(
        'No output shows %1, so the model is asked to compute it.',
        list
      )
    : host.trans.__(
        'Not computed: %1. No output, file or message shows it.',
        list
      );
  log.add({ type: 'notice', text, uncomputed: figures });
  return sent;
}

function remindOfOpenWork(turn: TurnContext): void {
  const { host, log } = turn;
  if (log.state.completion !== undefined) {
    return;
  }
  const open = host.settings().todoList ? openTodos(log.state.todos) : [];
  if (open.length > 0) {
    const advice = `these todos are still open. Go on with them, update the list, or say why you stop.\n${todoText(open)}`;
    remind(turn, undefined, advice);
  } else if (log.state.parent) {
    const advice =
      'this is a subtask. Its parent gets only the result that you give to attempt_completion.';
    remind(turn, undefined, advice);
  }
}

/** False if the model has had this reminder already. Going on from a pause allows another one about a call. */
function remind({ log }: TurnContext, about: Topic, advice: string): boolean {
  const since = about === 'call' ? ['user', 'turn-ended'] : ['user'];
  const had = sinceLast(log.entries, since).some(
    entry => entry.type === 'reminder' && entry.about === about
  );
  if (!had) {
    const text = `[Reminder from Sidecell: ${advice}]`;
    log.add({ type: 'reminder', text, about });
  }
  return !had;
}

function howToRun({ protocolName, language }: RequestSetup): string {
  return protocolName === 'blocks'
    ? `Reply with one \`\`\`${language} block and nothing else.`
    : 'Code runs only through a call, such as execute_cell.';
}

function sinceLast(
  entries: readonly TaskEntry[],
  types: readonly string[]
): TaskEntry[] {
  const last = entries.findLastIndex(({ type }) => types.includes(type));
  return entries.slice(last + 1);
}
