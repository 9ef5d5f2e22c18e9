import { z } from 'zod';
import { MemoryWorkspace, printed } from '../../workspace/__tests__/memory';
import { countTokens } from '../../base/budget';
import { Refusal } from '../../base/errors';
import { exportData } from '../data/export-data';
import { transformData } from '../data/transform-data';
import { profileData } from '../read/profile-data';
import { specOf } from '../spec';
import { statisticalTest } from '../statistics/statistical-test';
import { createVisualization } from '../visualization/create-visualization';
import { callTool, prepare } from './harness';

/** A workspace whose kernel writes, as the cell, the arguments that it was given. */
function echoing(writer, { notes = [], ...options } = {}) {
  const workspace = new MemoryWorkspace([], options);
  workspace.kernel.helpers[`analysis.${writer}`] = args => ({
    source: JSON.stringify(args),
    notes
  });
  return workspace;
}

const HEATMAP = { data: 'df', chart_type: 'heatmap' };

describe('the analysis tools', () => {
  it.each([
    [
      createVisualization,
      'chart_cell',
      { data: 'df', chart_type: 'bar', options: { x: 'a' } }
    ],
    [
      statisticalTest,
      'statistics_cell',
      { data: 'df', test: 'anova', columns: ['a'], options: { by: 'b' } }
    ],
    [
      transformData,
      'transform_cell',
      { data: 'df', steps: [{ sort: ['a'] }], variable: 'b' }
    ]
  ])(
    'add and run the cell that the kernel writes (%#)',
    async (tool, writer, args) => {
      const workspace = echoing(writer, { notes: ['Rows were averaged.'] });
      workspace.kernel.outputsOf = () => [printed('42\n')];
      const { text, proposal } = await callTool(tool, args, { workspace });
      expect(JSON.parse(proposal.code)).toEqual(args);
      expect(workspace.own.sources()).toEqual([proposal.code]);
      expect(text).toMatch(/ran\.\n42\nNote: Rows were averaged\.$/);
    }
  );

  it('leave the notebook alone when the kernel refuses', async () => {
    const workspace = new MemoryWorkspace();
    workspace.kernel.helpers['analysis.chart_cell'] = () => {
      throw new Refusal('No such variable.');
    };
    await expect(
      callTool(createVisualization, HEATMAP, { workspace })
    ).rejects.toThrow('No such variable.');
    expect(workspace.own.sources()).toEqual([]);
  });

  it('keep a long result and its notes within the budget', async () => {
    const notes = ['A long note. '.repeat(40)];
    const workspace = echoing('chart_cell', { notes });
    workspace.kernel.outputsOf = () => [printed('1.5 2.5\n'.repeat(5000))];
    const { text } = await callTool(createVisualization, HEATMAP, {
      workspace,
      budget: 500
    });
    expect(countTokens(text)).toBeLessThanOrEqual(500);
    expect(text).toContain(notes[0]);
  });

  it('profile a table without a cell, in a mode that only reads', async () => {
    const workspace = new MemoryWorkspace();
    workspace.kernel.helpers['analysis.profile'] = ({ data }) =>
      `${data}: 8 rows`;
    const { text, proposal } = await callTool(
      profileData,
      { data: 'df' },
      { workspace }
    );
    expect(text).toBe('df: 8 rows');
    expect([proposal.code, proposal.changes]).toEqual([undefined, undefined]);
    expect(profileData.group).toBe('read');
  });

  it.each([createVisualization, transformData, statisticalTest])(
    'offer $name no object without properties',
    tool => {
      expect(JSON.stringify(specOf(tool))).not.toMatch(
        /"type":"object"(?!,"properties":\{")/
      );
    }
  );

  it.each([true, false])('take steps and options as JSON text: %s', asText => {
    const sent = value => (asText ? JSON.stringify(value) : value);
    const steps = sent([{ sort: 'a', filter: null }]);
    expect(transformData.schema.parse({ data: 'df', steps }).steps).toEqual([
      { sort: 'a' }
    ]);
    const options = sent({ x: 0, y: ['a'], color: null });
    expect(
      createVisualization.schema.parse({ ...HEATMAP, options }).options
    ).toEqual({ x: 0, y: ['a'] });
  });

  it.each([
    [transformData, { steps: [{ op: 'filter' }] }, 'Each step is one of'],
    [transformData, { steps: [{ sort: ['a'], filter: 'b' }] }, 'Each step'],
    [transformData, { steps: [{ derive: {} }] }, 'Each step is one of'],
    [transformData, { steps: "[{sort: 'a'}]" }, 'must be JSON'],
    [transformData, {}, 'steps'],
    [createVisualization, { ...HEATMAP, options: { bins: '10)' } }, 'bins'],
    [
      statisticalTest,
      { test: 'anova', columns: ['a'], options: { confidence: 95 } },
      'confidence'
    ]
  ])('say what is wrong with an argument (%#)', (tool, args, reason) => {
    const { error } = tool.schema.safeParse({ data: 'df', ...args });
    expect(z.prettifyError(error)).toContain(reason);
  });

  it("take an array's columns as numbers", () => {
    const args = { data: 'grid', test: 'pearson', columns: [0, 1] };
    expect(statisticalTest.schema.parse(args).columns).toEqual(['0', '1']);
  });

  it.each([
    createVisualization,
    transformData,
    exportData,
    profileData,
    statisticalTest
  ])('offer $name in Python only', tool => {
    const offered = language => tool.available({ language } as never);
    expect(['python', 'r', 'julia'].map(offered)).toEqual([true, false, false]);
  });
});

describe('export_data', () => {
  const options = { path: 'q3/a.ipynb', files: { 'q3/old.csv': 'a\n1\n' } };
  const propose = (args, workspace = echoing('export_cell', options)) =>
    prepare(exportData, { data: 'df', ...args }, { workspace });

  it("declares the file that it writes, found from the notebook's folder", async () => {
    const proposal = await propose({ path: 'out\\new.xlsx' });
    expect(proposal.writes).toEqual(['q3/out/new.xlsx']);
    expect(proposal.caution).toBeUndefined();
    expect(JSON.parse(proposal.code)).toEqual({
      data: 'df',
      format: 'excel',
      file: '/root-dir/q3/out/new.xlsx',
      folder: '/root-dir/q3'
    });
  });

  it.each([
    ['old.csv', 'overwrites q3/old.csv'],
    ['.jupyter/mcp.json', 'controls how Sidecell behaves']
  ])('always asks the user before writing %s', async (path, caution) => {
    expect((await propose({ path })).caution).toContain(caution);
  });

  it('does not overwrite a file that appeared while the user was deciding', async () => {
    const workspace = echoing('export_cell', options);
    const proposal = await propose({ path: 'new.csv' }, workspace);
    workspace.files.contents.set('q3/new.csv', 'mine');
    await expect(proposal.run({})).rejects.toThrow('created meanwhile');
    expect(workspace.kernel.ran).toEqual([]);
  });

  it.each([
    ['A.CSV', undefined, 'csv'],
    ['a.jsonl', undefined, 'json'],
    ['a.xlsx', 'XLSX', 'excel'],
    ['a.txt', 'csv', 'csv']
  ])('writes %s with format %s as %s', async (path, format, expected) => {
    expect(JSON.parse((await propose({ path, format })).code).format).toBe(
      expected
    );
  });

  it.each([
    ['a.txt', undefined, 'The formats are'],
    ['a.csv', 'excel', 'The formats are'],
    ['a.xls', 'excel', 'The formats are'],
    ['a.csv', 'pickle', 'The formats are'],
    ['a.ipynb', 'json', 'The formats are'],
    ['.', 'csv', 'is a folder'],
    ['../../a.csv', undefined, 'outside the server root'],
    ['.env', 'csv', 'secrets']
  ])('refuses %s with format %s', async (path, format, reason) => {
    await expect(propose({ path, format })).rejects.toThrow(reason);
  });
});
