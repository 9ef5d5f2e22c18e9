import { MemoryWorkspace } from '../../workspace/__tests__/memory';
import { editCell } from '../edit/edit-cell';
import { callTool } from './harness';

describe.each([
  ['CRLF', 'price = 10\r\ncount = 3\r\ntax = 1\r\nprint(tax)'],
  ['CR', 'price = 10\rcount = 3\rtax = 1\rprint(tax)'],
  ['mixed line ends', 'price = 10\r\ncount = 3\rtax = 1\nprint(tax)']
])('a cell saved with %s', (_, source) => {
  it.each(['\n', '\r\n'])('matches two lines joined by %j', async end => {
    const workspace = new MemoryWorkspace([source]);
    const find = `count = 3${end}tax = 1`;
    const replace = `count = 3${end}tax = 5`;
    await callTool(editCell, { cell_id: 'c1', find, replace }, { workspace });
    expect(workspace.own.sources()).toEqual([
      'price = 10\ncount = 3\ntax = 5\nprint(tax)'
    ]);
  });
});
