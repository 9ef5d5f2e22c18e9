import { call } from '../../agent/__tests__/scripted-model';
import { shielded } from '../../agent/__tests__/shielded';
import { countTokens } from '../../base/budget';
import { bench, png } from '../../verify/__tests__/support';
import {
  MemoryWorkspace,
  printed,
  raised
} from '../../workspace/__tests__/memory';
import { runNotebook } from '../execute/run-notebook';
import { callTool } from './harness';

const CHAINED = printed(
  `/tmp/ipykernel_7/1.py:1: ChainedAssignmentError: A value is being set on a copy.
Such inplace method never works.

See the documentation.
  df['a'].fillna(0, inplace=True)
`,
  'stderr'
);

const ran = (source, ...outputs) => ({ source, executionCount: 1, outputs });

/** `now` has the outputs that each source gives when it runs. */
function notebookOf(cells, now) {
  const parts = shielded(cells);
  parts.kernel.outputsOf = code => now[code] ?? [];
  return {
    ...parts,
    async run(reply = call('run_notebook', {})) {
      parts.model.script(reply, 'Done.');
      await parts.ask('Go');
      return parts.results().at(-1);
    }
  };
}

it('says which cells warned and which lines changed, to the model and on the card', async () => {
  const { run } = notebookOf(
    [ran('fill'), ran('count', printed('9\n')), ran('plot', png('0')), 'new'],
    { fill: [CHAINED], count: [printed('5\n')], plot: [png('0,0')] }
  );
  const { text, findings } = await run();
  expect(text).toBe(`4 of 4 cells ran without error.
Outputs as before: 1 of 4 cells.
Cell c2 changed (- before, + now):
- 9
+ 5
Cell c3 changed (- before, + now):
[An image differs]
Cell c1 warned: ChainedAssignmentError: A value is being set on a copy. Such inplace method never works. See the documentation.
The last: Cell c4 ran, with no output.`);
  expect(findings.cells).toMatchObject([
    { start: 'count', lines: [{ text: '9' }, { text: '5' }] },
    { start: 'plot', images: 1 },
    { start: 'fill', differs: false, warnings: [expect.any(String)] }
  ]);
});

it('compares a repaired cell with what it showed before it failed, once', async () => {
  const { run } = notebookOf([ran('old', printed('9\n'))], {
    old: [raised('AttributeError', 'ix')],
    mended: [printed('5\n')]
  });
  expect((await run()).findings).toBeUndefined();
  await run(call('edit_cell', { cell_id: 'c1', replace: 'mended', run: true }));
  expect((await run()).text).toContain('- 9\n+ 5');
  expect((await run()).text).toContain('Outputs as before: 1 of 1 cells.');
});

it('keeps keys, secrets and private cells out of the findings', async () => {
  const pem = body =>
    printed(
      `-----BEGIN PRIVATE KEY-----\n${`${'MIIa'.repeat(16)}\n`.repeat(4)}${body.repeat(9)}\n-----END PRIVATE KEY-----\n`
    );
  const { run } = notebookOf(
    [
      { ...ran('pay = 1', printed('salary 1')), private: true },
      ran('a = 1', printed('none')),
      ran('b = 1', pem('canaryA')),
      ran('c = 1')
    ],
    {
      'pay = 1': [
        printed('salary 2'),
        printed('a.py:1: UserWarning: salary\n', 'stderr')
      ],
      'a = 1': [printed('sk-canary')],
      'b = 1': [pem('canaryB')]
    }
  );
  const end = await run();
  expect(end.findings.cells[0].lines.at(-1).text).toBe('[key]');
  expect(JSON.stringify(end)).not.toMatch(/salary|canary/);
});

it('stays within the budget when every cell changes, and shows both sides', async () => {
  const table = mark =>
    printed(Array.from({ length: 40 }, (_, row) => mark + row).join('\n'));
  const workspace = new MemoryWorkspace(
    Array.from({ length: 100 }, (_, at) => ran(`show(${at})`, table('old ')))
  );
  workspace.kernel.outputsOf = () => [table('new '), CHAINED];
  const { text, findings } = await callTool(
    runNotebook,
    {},
    { workspace, budget: 1800 }
  );
  expect(countTokens(text)).toBeLessThanOrEqual(1800);
  expect(text).toMatch(/Cell c8 changed.*\n- old 0[^]*?\+ new 0/);
  expect(text).toContain('Also changed: Cells c9, c10');
  expect(text).toContain('and 60 more warned: ChainedAssignmentError');
  expect(findings.more).toBe(92);
});

it('reports the warnings of a notebook that is verified', async () => {
  const workspace = new MemoryWorkspace(['fill']);
  workspace.own.verifier = bench(['fill'], { fill: [CHAINED] }).verifier;
  const { text, findings } = await callTool(
    runNotebook,
    { scope: 'verify' },
    { workspace }
  );
  expect(text).toMatch(/^Verified[^]*Cell c1 warned: ChainedAssignmentError/);
  expect(findings.cells).toHaveLength(1);
});
