import {
  MemoryWorkspace,
  printed,
  raised
} from '../../workspace/__tests__/memory';
import { isPrivate } from '../../privacy/tag';
import { bench } from '../../verify/__tests__/support';
import { runNotebook } from '../execute/run-notebook';
import { callTool } from './harness';

const VERIFY = { scope: 'verify' };

function setUp(cells, script = {}) {
  const parts = bench(cells, script);
  const workspace = new MemoryWorkspace(
    parts.cells.map(({ source, tags }) => ({
      source,
      private: isPrivate({ tags })
    }))
  );
  workspace.own.verifier = parts.verifier;
  return { ...parts, workspace };
}

test("tells the model what failed and what differs, without the user's kernel", async () => {
  const { workspace } = setUp(
    ['a', { source: 'b', outputs: [printed('1\n')] }, 'c'],
    {
      b: [printed('2\n')],
      c: [raised('NameError', 'x', ['Cell In[3], line 1\n----> 1 x'])]
    }
  );
  workspace.kernel.status = 'none';
  const { text, proposal, ...result } = await callTool(runNotebook, VERIFY, {
    workspace
  });
  expect(proposal).toMatchObject({ code: 'a\n\nb\n\nc' });
  expect(text).toContain(
    'Not verified in a clean kernel. Code cells: 1 same, 1 different, 1 error.'
  );
  expect(text).toContain(
    'Cell c2 differs (- in the notebook, + in the clean kernel):\n- 1\n+ 2'
  );
  expect(text).toContain('Cell c3 failed:\nLine 1\n----> 1 x\nNameError: x');
  expect(result).toMatchObject({ failed: true, raised: 'NameError' });
  expect(workspace.kernel.ran).toEqual([]);
});

test('asks the user when a cell is stopped, and tells the model their answer but not the target', async () => {
  const effect = { kind: 'write', target: '/srv/salaries.csv' };
  const { workspace } = setUp(['x = 1', 'save()'], {
    'save()': { effect, runs: [[]] }
  });
  const ask = jest
    .fn()
    .mockResolvedValueOnce('Skip it')
    .mockResolvedValueOnce('Allow and verify');
  const call = () => callTool(runNotebook, VERIFY, { workspace }, { ask });
  const { text } = await call();
  expect(ask.mock.calls[0][0]).toContain('/srv/salaries.csv');
  expect(text).toContain(
    'Cell 2 from the top was stopped from changing a file. Asked whether to go on, the user answered: Skip it'
  );
  expect(text).not.toContain('salaries');
  expect((await call()).text).toContain('Verified in a clean kernel');
});

test('quotes nothing of a private cell, not even through a traceback or a warning', async () => {
  const tags = ['sidecell-private'];
  const { workspace } = setUp(
    [
      {
        source: 'def f():\n    int(salary)',
        tags,
        outputs: [printed('salary 1')]
      },
      { source: 'load(salary)', tags },
      'f()',
      { source: 'g()', outputs: [] }
    ],
    {
      'def f():\n    int(salary)': [printed('salary 2')],
      'load(salary)': [raised('KeyError', 'salary')],
      'f()': [
        raised('ValueError', 'salary 3', [
          'Cell In[3], line 1\n----> 1 f()',
          'Cell In[1], line 2\n----> 2     int(salary)'
        ])
      ],
      'g()': [
        printed('a.py:2: UserWarning: One\nTwo\n  int(salary)\n', 'stderr')
      ]
    }
  );
  const { text } = await callTool(runNotebook, VERIFY, { workspace });
  expect(text).toContain('Cell c1 differs. It is private');
  expect(text).toContain('Cell c2 failed. It is private');
  expect(text).toContain('Cell c3 failed. It is private');
  expect(text).not.toContain('salary');
});

test("the task's Stop ends the clean kernel", async () => {
  const stop = new AbortController();
  const { workspace, kernels } = setUp(['hang'], { hang: () => stop.abort() });
  await callTool(runNotebook, VERIFY, { workspace, signal: stop.signal });
  expect(kernels).toMatchObject({ started: 1, gone: 1 });
});

test('the user can interrupt a verification that takes too long', async () => {
  let hang;
  const hung = new Promise(resolve => (hang = resolve));
  const { workspace, kernels } = setUp(['hang'], { hang });
  const control = { whenSlow: () => hung.then(() => 'interrupt') };
  const { text } = await callTool(runNotebook, VERIFY, { workspace }, control);
  expect(text).toContain('The user stopped it.');
  expect(kernels.gone).toBe(1);
});

test('names the figures of stale Markdown, unless their output is private', async () => {
  const { workspace, subject } = setUp([
    'a',
    { source: 'b', tags: ['sidecell-private'], outputs: [] },
    'text',
    'text'
  ]);
  workspace.own.cell('c1').stored = [printed('140')];
  const text = (id, cellId) => ({
    id,
    figures: [{ stated: '172', now: '140', cellId }]
  });
  subject.staleText = async () => [text('c3', 'c1'), text('c4', 'c2')];
  const result = await callTool(runNotebook, VERIFY, { workspace });
  expect(result.text).toMatch(/^Not verified/);
  expect(result.text).toContain(
    'Cell c3 is Markdown with outdated figures: 172 is now 140 in c1.'
  );
  expect(result.text).toContain(
    'Cell c4 is Markdown with outdated figures. They are private'
  );
});

test('shows the model what varies, unless the cell is private', async () => {
  const outputs = [printed('seed 1, accuracy 0.9\n')];
  const runs = [2, 3, 4].map(seed => [printed(`seed ${seed}, accuracy 0.9\n`)]);
  const { workspace } = setUp(
    [
      { source: 'a', outputs },
      { source: 'b', outputs, tags: ['sidecell-private'] }
    ],
    { a: { runs }, b: { runs } }
  );
  const { text } = await callTool(runNotebook, VERIFY, { workspace });
  expect(text).toContain('Code cells: 2 varies.');
  expect(text.split('\n\n').at(-1)).toBe(
    'Cell c1 varies (- in the notebook, + in the clean kernel):\n- seed 1, accuracy 0.9\n+ seed 2, accuracy 0.9'
  );
});
