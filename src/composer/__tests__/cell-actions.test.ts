import { builtIn, projectWith } from '../../modes/__tests__/projects';
import { raised } from '../../workspace/__tests__/memory';
import { english } from '../../base/translation';
import { builtInActions } from '../cell-actions/actions';
import { actionMessage } from '../cell-actions/message';
import { NEVER, setUp } from '../../agent/__tests__/bench';
import { call } from '../../agent/__tests__/scripted-model';

const ACTIONS = builtInActions(english);
const edit = replace => call('edit_cell', { cell_id: 'c1', replace });

function messageFor({ notebook }, name, slug = 'code', cellIds = ['c1']) {
  const request = { subject: { cellIds }, notebook, mode: builtIn(slug) };
  return actionMessage(ACTIONS[name], request, english);
}

async function act(bench, name, slug?) {
  const message = await messageFor(bench, name, slug);
  return (await bench.open()).send(message);
}

const modeOf = ({ agent }) => agent.shown.root.log.state.mode;
const mayEdit = request =>
  request.tools.some(tool => tool.name === 'edit_cell');

describe("an action's message", () => {
  const failing = () => {
    const outputs = [raised('KeyError', "'Revenue'")];
    const bench = setUp({
      cells: [{ source: "sales.head()['Revenue']", outputs }]
    });
    bench.kernel.variables = { sales: 'DataFrame', other: 'int' };
    bench.kernel.helpers['variables.describe'] = ({ names }) =>
      names.map(name => ({ found: true, text: `${name} has revenue, month` }));
    return bench;
  };

  it('holds the source, the error and the variables involved, behind a short text', async () => {
    const bench = failing();
    bench.model.script('Fixed.');
    await act(bench, 'fix');
    expect(bench.entries('user')[0].text).toBe('Fix this error.');
    expect(bench.model.last()).toMatch(
      /<attachment[^]*cell c1[^]*sales\.head[^]*KeyError[^]*sales has revenue[^]*run: true/
    );
    expect(bench.model.last()).not.toContain('other has');
  });

  it('does without the variables of a busy kernel', async () => {
    const bench = failing();
    bench.kernel.status = 'busy';
    const { attachments } = await messageFor(bench, 'fix');
    expect(attachments.map(({ kind }) => kind)).toEqual([
      'cell',
      'instructions'
    ]);
  });

  it('is not sent about a cell that is gone or private', async () => {
    const bench = setUp({ cells: [{ source: 'a', private: true }] });
    for (const id of ['c1', 'gone']) {
      await expect(messageFor(bench, 'edit', 'code', [id])).rejects.toThrow(
        'deleted, or made private'
      );
    }
  });

  it.each([
    ['fix', 'debug', 'debug'],
    ['fix', 'ask', 'code'],
    ['edit', 'analysis', 'analysis'],
    ['edit', 'architect', 'code'],
    ['review', 'code', 'explain']
  ])('to %s in %s is answered in %s', async (name, own, slug) => {
    const { mode } = await messageFor(setUp({ cells: ['a'] }), name, own);
    expect(mode.slug).toBe(slug);
  });
});

describe('Explain', () => {
  const widened = projectWith({
    modes: [builtIn('code'), { ...builtIn('code'), slug: 'explain' }]
  });

  it.each(['code', 'explain'])(
    'changes nothing from %s, even if a project lets its mode edit',
    async own => {
      const bench = setUp({ cells: ['a'], project: widened });
      (await bench.open()).root.setMode(own);
      bench.model.script(
        edit('b'),
        call('execute_cell', { code: 'x' }),
        'It is a.'
      );
      await act(bench, 'explain');
      expect(bench.statuses()).toEqual(['error', 'error']);
      expect([bench.notebook.sources(), bench.kernel.ran]).toEqual([['a'], []]);
      expect(modeOf(bench)).toBe(own);
    }
  );

  it('gives the mode back when it is stopped, and is still read-only when it goes on', async () => {
    const bench = setUp({ cells: ['a'], project: widened });
    const { model, agent } = bench;
    model.script(() => (void agent.shown.stop(), NEVER), 'It is a.', 'Yes.');
    await act(bench, 'explain');
    expect(modeOf(bench)).toBe('code');
    await agent.shown.resume();
    await bench.ask('Now change it');
    expect(model.requests.map(mayEdit)).toEqual([false, false, true]);
  });

  it("is still read-only when it is edited and resent as a task's first message", async () => {
    const bench = setUp({ cells: ['a'] });
    const { model, agent, entries } = bench;
    model.script('It is a.', 'A.');
    await act(bench, 'explain');
    await agent.shown.rewind(entries('user')[0].index, 'In a word?');
    expect(model.requests.map(mayEdit)).toEqual([false, false]);
    expect(model.last()).toMatch(/In a word\?$/);
  });

  it('takes a turn of its own among other messages, and answers no question', async () => {
    const bench = setUp({ cells: ['a'] });
    const { model } = bench;
    model.script(
      call('ask_followup_question', { question: 'Which?' }),
      edit('b'),
      'Edited.',
      'It is b.'
    );
    const turn = bench.ask('Edit');
    const question = await bench.question();
    void bench.agent.shown.send(await messageFor(bench, 'explain'));
    bench.agent.shown.inbox.add({ text: 'Thanks' });
    question.answer('That one');
    await turn;
    expect(bench.notebook.sources()).toEqual(['b']);
    expect(model.requests.map(mayEdit)).toEqual([true, true, true, false]);
    // An ordinary message may be meant to stop the work, so it does not wait behind the action.
    expect(model.last(1)).toMatch(/Thanks$/);
    expect(model.last()).toMatch(/Explain this\.$/);
  });
});

it('an action that edits leaves a read-only task in its own mode', async () => {
  const bench = setUp({ cells: ['a'] });
  (await bench.open()).root.setMode('ask');
  bench.model.script(edit('# Why\na'), 'Done.');
  await act(bench, 'document', 'ask');
  expect([bench.notebook.sources(), modeOf(bench)]).toEqual([
    ['# Why\na'],
    'ask'
  ]);
});

it('a borrowed mode leaves no row in the chat, as a switch does', async () => {
  const bench = setUp({ cells: ['a'] });
  bench.model.script('It is a.', 'Yes.');
  await act(bench, 'explain');
  await bench.ask('Sure?', 'ask');
  const { rows } = bench.agent.shown.root.log;
  expect(rows.filter(row => row.type === 'mode')).toMatchObject([
    { mode: 'ask' }
  ]);
});
