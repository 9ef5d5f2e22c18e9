import { MemoryRegister } from '../../task/__tests__/memory-leases';
import fc from 'fast-check';
import { MemoryWorkspace, printed } from '../../workspace/__tests__/memory';
import { NEVER, setUp } from './bench';
import { all, call } from './scripted-model';

const run = code => call('execute_cell', { code });

async function finished(parts = {}) {
  const bench = setUp(parts);
  bench.model.script(run('x = 1'), 'Done.');
  await bench.ask('Set x');
  return bench;
}

describe('after a reload', () => {
  it('a task goes on where it was, and hears what changed', async () => {
    const before = await finished();
    const { ask, model, notebook, agent } = await before.reload();
    notebook.list[0].source = 'x = 2';
    model.script('Hello.');
    await ask('Again');
    expect(agent.shown.root.id).toBe(before.agent.shown.root.id);
    expect(model.requests[0].messages.slice(0, 3)).toEqual(
      before.model.requests[1].messages
    );
    expect(model.last()).toMatch(/Edited:[^]*x = 2/);
  });

  it('a call that was running has an unknown outcome, and is not run again', async () => {
    const before = setUp();
    const running = new Promise(resolve => {
      before.kernel.outputsOf = code =>
        code === 'b' ? (resolve(code), NEVER) : [];
    });
    before.settings.cellTimeout = 0;
    before.model.script(all(run('a'), run('b'), run('c')));
    void before.ask('Go');
    await running;
    const { ask, model, statuses, kernel } = await before.reload();
    model.script('Its outcome is unknown.');
    await ask('Go on');
    expect(statuses()).toEqual(['ok', 'unknown', 'skipped']);
    expect(kernel.ran).toEqual(['a', 'b']);
  });

  it.each([
    ['an approval', run('a'), { choice: 'approve' }],
    [
      'a question',
      call('ask_followup_question', { question: 'Which?' }),
      'This'
    ]
  ])('%s is still open', async (_, reply, answer) => {
    const before = setUp({ settings: { autoApprove: [] } });
    before.model.script(reply);
    void before.ask('Go');
    await before.question();
    const { open, model, question, statuses } = await before.reload();
    model.script('Done.');
    const conversation = await open();
    (await question()).answer(answer);
    expect(await conversation.resume()).toMatchObject({ text: 'Done.' });
    expect(statuses()).toEqual(['ok']);
  });

  it('the first message answers a question that is open', async () => {
    const before = setUp();
    before.model.script(call('ask_followup_question', { question: 'Which?' }));
    void before.ask('Go');
    await before.question();
    const { ask, model } = await before.reload();
    model.script('Done.');
    await ask('This');
    expect(model.last()).toBe('The user answered: This');
  });

  it('changes that the saved notebook lacks can be made again', async () => {
    const cells = ['a', 'b', 'c', 'd'];
    const before = setUp({ cells });
    before.model.script(
      all(
        call('insert_cell', { source: 'new', after: 'c1' }),
        call('edit_cell', { cell_id: 'c2', replace: 'b1' }),
        call('edit_cell', { cell_id: 'c2', replace: 'b2' }),
        call('delete_cells', { cell_ids: ['c3'] }),
        call('move_cell', { cell_id: 'c4', after: 'top' })
      ),
      'Done.'
    );
    await before.ask('Go');
    expect((await (await before.reload()).open()).lost.all).toEqual([]);

    const after = await before.reload({
      workspace: new MemoryWorkspace(cells)
    });
    const conversation = await after.open();
    expect(conversation.lost.all).toHaveLength(4);
    await conversation.lost.reapply();
    expect(after.notebook.sources()).toEqual(['d', 'a', 'new', 'b2']);
  });

  it('so can a change of type', async () => {
    const cells = [{ source: 'a', metadata: { tags: ['mine'] } }];
    const before = setUp({ cells });
    const edit = call('edit_cell', { cell_id: 'c1', cell_type: 'raw' });
    before.model.script(edit, 'Done.');
    await before.ask('Go');
    const after = await before.reload({
      workspace: new MemoryWorkspace(cells)
    });
    await (await after.open()).lost.reapply();
    expect(after.notebook.list).toMatchObject([{ ...cells[0], type: 'raw' }]);
  });

  it.each([
    line => line.replace(/"version":\d+/, '"version":99'),
    line => line.replace('"type":"user"', '"type":"new-kind"')
  ])('a log from a newer version is refused untouched', async spoil => {
    const before = await finished();
    const { id } = before.agent.shown.root;
    const { ask, model, store, agent } = await before.reload();
    const lines = store.logs.get(id).map(spoil);
    store.logs.set(id, lines);
    await expect(agent.showTask(id)).rejects.toThrow(/newer version/);
    model.script('Hello.');
    await ask('Hi');
    expect(store.logs.get(id)).toEqual(lines);
  });
});

describe('two tabs', () => {
  it('never drive one task at once', async () => {
    const first = setUp();
    first.model.script({ text: 'Working', hold: NEVER });
    void first.ask('Go');
    await first.until(task => task.activity.phase.draft?.text);
    await first.agent.shown.root.log.saved();
    const stored = first.store.journal.length;
    const second = setUp({ store: first.store });
    expect(await second.ask('Me too')).toMatchObject({
      status: 'error',
      text: expect.stringContaining('another browser tab')
    });
    expect(first.store.journal).toHaveLength(stored);
    await first.agent.shown.stop();
  });

  it('do not disturb each other by looking, even without a lease', async () => {
    const first = setUp();
    let finish;
    first.store.register = new MemoryRegister();
    first.model.script({
      text: 'Working',
      hold: new Promise(resolve => (finish = resolve))
    });
    const turn = first.ask('Go');
    await first.until(task => task.activity.phase.draft?.text);
    await first.agent.shown.root.log.saved();
    (await setUp({ store: first.store }).open()).root.setMode('ask');
    finish();
    expect(await turn).toEqual({ status: 'done', text: 'Working' });
  });

  it('may both show an approval, of which only the first answer counts', async () => {
    const first = setUp({ settings: { autoApprove: [] } });
    const { store, workspace } = first;
    store.register = new MemoryRegister();
    first.model.script(run('x = 1'), 'Done.');
    const turn = first.ask('Go');
    const mine = await first.question();
    const second = setUp({ store, workspace, settings: { autoApprove: [] } });
    const theirTurn = (await second.open()).resume();
    const theirs = await second.question();

    mine.answer({ choice: 'approve' });
    expect(await turn).toEqual({ status: 'done', text: 'Done.' });
    theirs.answer({ choice: 'approve' });
    expect((await theirTurn).text).toContain('another browser tab');
    expect(first.kernel.ran).toEqual(['x = 1']);
  });

  it('keep the mode that was picked in one that is behind', async () => {
    const first = await finished();
    const second = setUp({ store: first.store, workspace: first.workspace });
    second.model.script('Second.');
    await second.ask('From the second');
    first.model.script(run('y = 2'), 'Sorry.');
    await first.ask('From the first', 'explain');
    expect(first.model.last()).toContain('The explain mode cannot');
  });

  it('take turns: one that is behind catches up before it acts', async () => {
    const first = await finished();
    const second = setUp({ store: first.store, workspace: first.workspace });
    second.model.script('Second.');
    await second.ask('From the second');
    first.model.script('First.');
    expect(await first.ask('From the first')).toMatchObject({ text: 'First.' });
    expect(first.entries('user').map(entry => entry.text)).toEqual([
      'Set x',
      'From the second',
      'From the first'
    ]);
  });
});

describe('the history', () => {
  it('lists, renames, exports and deletes tasks', async () => {
    const { agent, model, store } = await finished();
    const { id } = agent.shown.root;
    model.script(
      call('new_task', { mode: 'code', message: 'Part' }),
      call('attempt_completion', { result: 'Half' }),
      'Whole.'
    );
    agent.newTask('a.ipynb');
    expect(await agent.history()).toHaveLength(1);
    await agent.shown.send('Another');

    await agent.rename(id, 'My first');
    expect((await agent.history()).map(task => task.title).sort()).toEqual([
      'Another',
      'My first'
    ]);
    expect(await agent.exportMarkdown(id)).toMatch(
      /^# My first[^]*Set x[^]*```python\nx = 1\n```[^]*Done\.\n$/
    );
    const todos = [{ content: 'Plot it', status: 'pending' }];
    const { root } = agent.shown;
    root.log.add({ type: 'todos', todos });
    await root.log.saved();
    expect(await agent.exportMarkdown(root.id)).toMatch(
      /## Todos\n\n- \[ ] Plot it\n/
    );
    await agent.remove(agent.shown.root.id);
    expect([...store.logs.keys()]).toEqual([id]);
    expect(agent.shown.root.log.begun).toBe(false);
  });

  it('follows a renamed folder, also for tasks that are not open', async () => {
    const before = await finished({
      workspace: new MemoryWorkspace([], { path: 'q3/a.ipynb' })
    });
    const { agent } = await before.reload();
    await agent.followRename({ from: 'q', to: 'x' });
    await agent.followRename({ from: 'q3', to: 'q4' });
    expect((await agent.showNotebook('q4/a.ipynb')).root.log.state.title).toBe(
      'Set x'
    );
  });

  it.each([
    ['a new file', [{ id: 'new', source: '' }], 1000, false],
    ['other cells', [{ id: 'new', source: 'y = 2' }], 1000, false],
    ['its cells with new ids', [{ id: 'new', source: 'x = 1' }], 1000, true],
    ['a file that was never saved', [{ id: 'new', source: '' }], -1000, true]
  ])(
    'goes on, or not, where its path has %s',
    async (_, cells, age, goesOn) => {
      const before = await finished();
      const { root } = before.agent.shown;
      const { agent, notebook } = await before.reload();
      notebook.list = new MemoryWorkspace(cells).own.list;
      notebook.fileTime = root.log.summary.updated + age;
      for (const page of [agent, before.agent]) {
        await page.follow('a.ipynb');
        expect(page.shown.root.id === root.id).toBe(goesOn);
        expect(await page.history()).toHaveLength(1);
      }
    }
  );

  it('resends an edited message, keeping all in the log and telling what is in the notebook', async () => {
    const { agent, model, entries, store } = await finished();
    model.script('Set.');
    await agent.shown.rewind(entries('user')[0].index, 'Set y');
    expect(model.requests.at(-1).messages).toHaveLength(1);
    expect(model.last()).toMatch(/x = 1[^]*Set y$/);
    expect(JSON.stringify(store.journal)).toContain('Set x');
  });

  it('retries a reply', async () => {
    const { agent, model, entries } = await finished();
    model.script('Better.');
    expect(await agent.shown.rewind(entries('reply')[1].index)).toMatchObject({
      text: 'Better.'
    });
    expect(model.requests[2]).toEqual(model.requests[1]);
  });
});

it('reopens a log that is cut at any point, with a valid request and no call run twice', async () => {
  const kinds = fc.constantFrom(
    'run',
    'three',
    'fail',
    'todos',
    'subtask',
    'mode',
    'long'
  );
  const property = fc.asyncProperty(
    fc.array(kinds, { minLength: 3, maxLength: 6 }),
    async plan => {
      const whole = setUp({ contextWindow: 7000 });
      whole.kernel.outputsOf = code => [
        printed(code.startsWith('long') ? 'a line of output\n'.repeat(300) : '')
      ];
      const replies = plan.flatMap((kind, step) => {
        const steps = {
          run: [run(`run ${step}`)],
          long: [run(`long ${step}`), run(`longer ${step}`)],
          three: [all(run(`a ${step}`), run(`b ${step}`), run(`c ${step}`))],
          fail: [
            all(
              call('delete_cells', { cell_ids: [`no${step}`] }),
              run('never')
            ),
            run(`then ${step}`)
          ],
          todos: [
            call('update_todo_list', {
              todos: [{ content: `${step}`, status: 'completed' }]
            })
          ],
          mode: [
            call('switch_mode', { mode: 'debug' }),
            call('switch_mode', { mode: 'code' })
          ],
          subtask: [
            all(
              call('new_task', { mode: 'debug', message: `${step}` }),
              run(`after ${step}`)
            ),
            run(`child ${step}`),
            call('attempt_completion', { result: `Child ${step}` })
          ]
        };
        return steps[kind];
      });
      whole.model.script(...replies, 'Done.');
      expect(await whole.ask('Go')).toMatchObject({ status: 'done' });

      for (let count = 2; count <= whole.store.journal.length; count++) {
        const store = whole.store.cutAt(count);
        const started = store.journal
          .map(([, line]) => JSON.parse(line))
          .filter(entry => entry.type === 'tool-started');
        const cut = setUp({ store, contextWindow: 7000 });
        cut.model.otherwise = call('attempt_completion', { result: 'Over' });
        expect(await cut.ask('Go on')).toEqual({
          status: 'done',
          text: 'Over'
        });
        expect(
          started.filter(({ code }) => cut.kernel.ran.includes(code))
        ).toEqual([]);
        for (const task of cut.agent.shown.root.tree) {
          const calls = cut
            .entries('reply', task)
            .flatMap(reply => reply.calls);
          expect(cut.results(task)).toHaveLength(calls.length);
        }
      }
    }
  );
  await fc.assert(property, { seed: 11, numRuns: 8 });
}, 60_000);
