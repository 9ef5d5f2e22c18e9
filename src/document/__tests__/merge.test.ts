import { YNotebook } from '@jupyter/ydoc';
import { stateOfFile } from '../last-saved';
import { mergeFile } from '../merge';

// Yjs warns of the way in which @jupyter/ydoc makes every cell.
beforeAll(() => void jest.spyOn(console, 'warn').mockImplementation());

// A model's timer would keep jest from ending.
const models = [];
afterEach(() => models.splice(0).forEach(model => model.dispose()));

const view = {
  removing: (_, edit) => edit(),
  moving: (_, __, edit) => edit(),
  replacingOutputs: (_, __, edit) => edit()
};

/** "a b=1" is a cell `a` with the source "a", and a cell `b` with the source "1". */
function file(text, parts = {}) {
  const cells = text.split(' ').map(word => {
    const [id, source = id] = word.split('=');
    const run = { outputs: [], execution_count: null };
    return {
      id,
      source,
      cell_type: 'code',
      metadata: {},
      ...run,
      ...parts[id]
    };
  });
  return { nbformat: 4, nbformat_minor: 5, metadata: {}, cells };
}

function merged(base, own, theirs, byHand) {
  const model = new YNotebook();
  models.push(model);
  model.fromJSON(own);
  mergeFile(view, model, stateOfFile(base), theirs, byHand);
  return model;
}

const textOf = ({ cells }) =>
  cells
    .map(({ id, source }) => (id === source ? id : `${id}=${source}`))
    .join(' ');

it.each([
  ['edits of different cells', 'a=1 b c', 'a b=2 c', 'a=1 b=2 c'],
  ['insertions', 'a x b c', 'a b c y', 'a x b c y'],
  ['deletions', 'a b', 'b c', 'b'],
  ['an insertion below a deleted cell', 'a c', 'a b y c', 'a y c'],
  ['a move and an edit', 'c a b', 'a b=2 c', 'c a b=2']
])('takes in %s from both sides', (_, one, other, expected) => {
  for (const byHand of ['model', 'file']) {
    const base = file('a b c');
    expect(textOf(merged(base, file(one), file(other), byHand))).toBe(expected);
    expect(textOf(merged(base, file(other), file(one), byHand))).toBe(expected);
  }
});

it.each([
  ['an edit', 'a=mine b', 'a=agent b'],
  ['an edit of a cell that the agent deleted', 'a=mine b', 'b'],
  ['a deletion of a cell that the agent edited', 'b', 'a=agent b']
])("lets the user's side win with %s", (_, hand, agent) => {
  const base = file('a b');
  expect(textOf(merged(base, file(hand), file(agent), 'model'))).toBe(hand);
  expect(textOf(merged(base, file(agent), file(hand), 'file'))).toBe(hand);
});

it('takes outputs and tags, but not over a run of its own', () => {
  const ran = (count, text) => ({
    execution_count: count,
    outputs: [{ output_type: 'stream', name: 'stdout', text }]
  });
  const tagged = { metadata: { tags: ['private'] } };
  const { cells } = merged(
    file('a b'),
    file('a b', { a: tagged, b: ran(3, 'mine') }),
    file('a b', { a: ran(1, 'new'), b: { ...ran(2, 'theirs'), ...tagged } }),
    'model'
  ).toJSON();
  expect(cells).toMatchObject([
    { ...ran(1, 'new'), ...tagged },
    { ...ran(3, 'mine'), ...tagged }
  ]);
});

it("changes a cell's type, and keeps the other side's edit of it", () => {
  const { cells } = merged(
    file('a'),
    file('a=1'),
    file('a', { a: { cell_type: 'markdown' } }),
    'file'
  ).toJSON();
  expect(cells).toMatchObject([
    { id: 'a', cell_type: 'markdown', source: '1' }
  ]);
});

it.each([file('a a'), file('a', { a: { id: undefined } })])(
  'refuses a file whose cells cannot be told apart',
  theirs =>
    expect(() => merged(file('a'), file('a'), theirs, 'file')).toThrow(
      /id for each cell/
    )
);
