import { YNotebook } from '@jupyter/ydoc';
import { PRIVATE_TAG } from '../../privacy/tag';
import { Runs } from '../../staleness/runs';
import { cellReader } from '../cell-reader';

let notebook;
beforeEach(() => {
  notebook = new YNotebook();
});
// Its awareness has a timer, which would keep jest from ending.
afterEach(() => notebook.dispose());

/** `before` gets the cell first, so that its listeners are older than the reader's. */
function setUp(before = () => {}) {
  const cell = notebook.addCell({ cell_type: 'code', source: 'a = 1' });
  const runs = new Runs();
  const read = () => reader(cell);
  before(cell, read);
  const reader = cellReader(notebook, { shown: outputs => outputs }, runs);
  read();
  return { notebook, cell, runs, read };
}

it('does not read an unchanged cell again', () => {
  const { cell, read } = setUp();
  const source = jest.spyOn(cell, 'getSource');
  expect(read()).toBe(read());
  expect(source).not.toHaveBeenCalled();
});

it.each([
  [cell => cell.setSource('b'), { source: 'b' }],
  [cell => cell.setMetadata('tags', [PRIVATE_TAG]), { private: true }],
  [cell => (cell.execution_count = 3), { executionCount: 3 }],
  [cell => (cell.executionState = 'running'), { running: true }],
  [cell => cell.setOutputs([{ output_type: 'error' }]), { failed: true }]
])('shows a change at once, also to its listeners (%#)', (change, now) => {
  let heard;
  const { cell, read } = setUp((cell, read) =>
    cell.changed.connect(() => (heard = read()))
  );
  change(cell);
  expect(heard).toMatchObject(now);
  expect(read()).toMatchObject(now);
});

it('keeps nothing that was read in the middle of a change', () => {
  const { notebook, cell, read } = setUp();
  notebook.transact(() => {
    read();
    cell.setMetadata('tags', [PRIVATE_TAG]);
  });
  expect(read().private).toBe(true);
});

it('shows a change that a listener makes', () => {
  let heard;
  const { cell } = setUp((cell, read) =>
    cell.changed.connect((_, { sourceChange }) => {
      if (sourceChange) {
        read();
        cell.setMetadata('tags', [PRIVATE_TAG]);
        heard = read();
      }
    })
  );
  cell.setSource('b');
  expect(heard.private).toBe(true);
});

it('tells of a new kernel, which changes no cell', () => {
  const { cell, runs, read } = setUp();
  runs.nextKernel();
  cell.execution_count = runs.record(cell.id, 1, cell.source).count;
  expect(read().fromEarlierKernel).toBe(false);
  runs.nextKernel();
  expect(read().fromEarlierKernel).toBe(true);
});
