import { MemoryWorkspace } from '../../workspace/__tests__/memory';
import { exportData } from '../data/export-data';
import { readDataframe } from '../read/read-dataframe';
import { displayImage } from '../visualization/display-image';
import { prepare } from './harness';

/** A workspace whose kernel sees only these of the server's files. */
function seeing(...visible) {
  const workspace = new MemoryWorkspace([], {
    path: 'q3/a.ipynb',
    files: { 'q3/a.ipynb': '{}' }
  });
  workspace.kernel.helpers['system.describe'] = ({ notebook }) =>
    visible.includes(notebook) ? {} : { remote: true };
  return workspace;
}

describe('with a kernel on another machine', () => {
  it.each([
    [readDataframe, { path: 'sales.csv' }],
    [displayImage, { path: 'plot.png' }],
    [exportData, { data: 'df', path: 'out.csv' }]
  ])('a tool says why it cannot reach a file (%#)', async (tool, args) => {
    await expect(prepare(tool, args, { workspace: seeing() })).rejects.toThrow(
      'The kernel is on another machine'
    );
  });

  it('a file is simply missing if the disk is shared', async () => {
    const workspace = seeing('/root-dir/q3/a.ipynb');
    await expect(
      prepare(displayImage, { path: 'plot.png' }, { workspace })
    ).rejects.toThrow('does not exist');
  });
});
