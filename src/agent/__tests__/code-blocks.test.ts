import { ModelError } from '../../model/model';
import { printed, raised } from '../../workspace/__tests__/memory';
import { setUp } from './bench';
import { call } from './scripted-model';

const block = (code, tag = 'python') => `\`\`\`${tag}\n${code}\n\`\`\``;
const failing = source => ({ source, outputs: [raised('KeyError', "'X'")] });

/** In its kernel, code that has an X fails. */
function small(options = {}) {
  const bench = setUp({ profile: { protocol: 'blocks' }, ...options });
  bench.kernel.outputsOf = code =>
    code.includes('X') ? [raised('KeyError', "'X'")] : [printed('ran')];
  const sources = () => bench.notebook.cells().map(cell => cell.source);
  return { ...bench, sources };
}

it('runs a block as a cell, and drops the output that the model makes up', async () => {
  const { ask, model, sources, entries } = small();
  model.script(
    `Here:\n${block('a = 1')}\nOutput: 999\n${block('b = a')}`,
    'Done.'
  );
  expect((await ask('Do it, in the form @a[x]')).text).toBe('Done.');
  expect(sources()).toEqual(['a = 1\n\nb = a']);
  expect(entries('reply')[0].text).toBe('Here:\n');
  expect(model.requests[0]).toMatchObject({
    tools: [],
    sampling: { temperature: 0.2 }
  });
  expect(model.last(0)).toMatch(/Nothing has been computed.*$/);
  expect(model.last(1)).toMatch(/<output>[^]*ran[^]*<\/output>[^]*@a\[x\]/);
});

it('puts the next block in place of one that failed, and only extends its requests', async () => {
  const { ask, model, sources } = small();
  model.script(block('d.X'), block('print(other)'), block('more'), 'Done.');
  await ask('Go');
  expect(sources()).toEqual(['print(other)', 'more']);
  expect(model.last(1)).toMatch(
    /The cell failed with: KeyError: 'X'\n.* block\.$/
  );
  expect(JSON.stringify(model.requests)).not.toMatch(/edit_cell|execute_cell/);
  model.requests.slice(1).forEach(({ messages }, index) => {
    const before = model.requests[index].messages;
    expect(messages.slice(0, before.length)).toEqual(before);
  });
});

it('starts afresh once a repair has failed too, without showing the failed code', async () => {
  const { ask, model, sources } = small();
  const failed = block('a = 1\nb = d.X\nshow(b)');
  model.script(block('kept = 1'), failed, failed, block('b = d.x'), 'Done.');
  await ask('Go');
  const { messages, sampling } = model.requests[3];
  expect(JSON.stringify(messages)).toContain('kept = 1');
  expect(JSON.stringify(messages)).not.toContain('d.X');
  expect(model.last(3)).toContain("An earlier try failed with: KeyError: 'X'");
  expect(sampling.temperature).toBe(0.7);
  expect(sources()).toEqual(['kept = 1', 'b = d.x']);
});

it.each([
  ['its correction', 'print(df.x.sum())', ['a', 'print(df.x.sum())']],
  [
    'a correction after a quotation',
    'print(df.X.sum())\n```\nto\n```python\nprint(df.x.sum())',
    ['a', 'print(df.x.sum())']
  ],
  ['other work', 'import os', ['a', 'print(df.X.sum())', 'import os']],
  ['a named cell', '# cell cell-01\nb', ['b', 'print(df.X.sum())']]
])("beside the user's failing cell, places %s", async (_, code, after) => {
  const cells = [{ id: 'cell-01', source: 'a' }, failing('print(df.X.sum())')];
  const { ask, model, sources } = small({ cells });
  model.script(block(code), 'Done.');
  await ask('Go');
  expect(sources()).toEqual(after);
});

it('does not run again the code that an answer quotes', async () => {
  const { ask, model, kernel } = small();
  const answer = `I ran:\n${block('# add\nn += 1')}`;
  model.script(block('n += 1\nprint(n)'), answer);
  expect((await ask('Go')).text).toBe(answer);
  expect(kernel.ran).toHaveLength(1);
});

it.each([
  ['in Explain', 'explain', block('a = 1')],
  ['in another language', 'code', block('rm x', 'bash')],
  ['without a language', 'code', block('a = 1', '')],
  ['in a quotation', 'code', '> ```python\n> a = 1\n> ```'],
  ['within another block', 'code', `\`\`\`\`text\n${block('a = 1')}\n\`\`\`\``]
])('only shows a block %s', async (_, mode, reply) => {
  const { ask, model, kernel, sources } = small();
  model.script(reply);
  expect((await ask('How?', mode)).text).toBe(reply);
  expect([kernel.ran, sources()]).toEqual([[], []]);
});

it('asks before a block is run', async () => {
  const { ask, model, kernel, question } = small({
    settings: { autoApprove: ['read'] }
  });
  model.script(block('a = 1'), 'Then not.');
  const turn = ask('Go');
  (await question()).answer({ choice: 'reject', reason: '' });
  await turn;
  expect(kernel.ran).toEqual([]);
});

it.each([
  ['edit', ['new', 'b'], []],
  ['fix', ['new', 'b'], ['new']],
  ['add', ['a', 'new', 'b'], []]
])('serves a cell action that is to %s', async (action, after, ran) => {
  const { open, model, kernel, sources } = small({ cells: ['a', 'b'] });
  model.script(block('new'), `It is now:\n${block('new')}`);
  const mode = { slug: 'code', cells: { action, ids: ['c1'] } };
  await (await open()).send({ text: 'Go', mode });
  expect([sources(), kernel.ran]).toEqual([after, ran]);
});

describe('when native calls fail', () => {
  const refused = new ModelError('no-native-tools', 'No tools.');
  const broken = call('execute_cell', '{"code": ');

  function native(chosen) {
    const bench = small({ profile: { protocol: chosen } });
    const { connect } = bench.host;
    bench.host.connect = async id => ({
      ...(await connect(id)),
      protocol: 'native'
    });
    return bench;
  }

  it.each([
    ['the endpoint refuses them', [refused]],
    ['none can be read', [broken, broken]]
  ])('goes on with blocks if %s, and says so', async (_, failures) => {
    const { ask, model, sources, entries } = native('auto');
    model.script(...failures, block('a = 1'), 'Done.');
    expect((await ask('Go')).status).toBe('done');
    expect(sources()).toEqual(['a = 1']);
    expect(entries('notice')).toMatchObject([
      { text: expect.stringMatching(/code blocks/) }
    ]);
  });

  it('keeps to the protocol that the user chose', async () => {
    const { ask, model } = native('native');
    model.script(refused);
    expect((await ask('Go')).status).toBe('error');
  });
});
