import { MemoryWorkspace } from '../../workspace/__tests__/memory';
import { Refusal } from '../../base/errors';
import { complete } from '../completion/complete';
import { insertionOf } from '../completion/insertion';
import { ScriptedModel } from '../../agent/__tests__/scripted-model';

const WINDOW = 4000;

/** The caret is at the end of the cell `here`. */
function setUp(cells) {
  const workspace = new MemoryWorkspace(cells);
  const model = new ScriptedModel(WINDOW);
  const { kernel } = workspace;
  kernel.variables = { df: 'DataFrame 2×1: Net… (int64)' };
  kernel.helpers['columns.names'] = () => ({
    df: [{ name: 'Net revenue ', type: 'int64' }]
  });
  const means = {
    connect: async () => ({ model, contextWindow: WINDOW }),
    redact: async text => text.replaceAll('canary', '[redacted key]')
  };
  const ask = (signal = new AbortController().signal) => {
    const { source: text } = workspace.own.cell('here');
    return complete(
      { workspace, cellId: 'here', text, offset: text.length },
      means,
      signal
    );
  };
  return { ask, kernel, model, workspace };
}

const HERE = { id: 'here', source: 'x = df' };

describe('a completion', () => {
  it('shows the nearest cells and the exact columns, within its budget', async () => {
    const far = Array.from({ length: 300 }, (_, n) =>
      `far_${n} = 1\n`.repeat(40)
    );
    const { ask, model } = setUp([...far, 'above', HERE, 'below', ...far]);
    model.script('x = df.head()');
    expect(await ask()).toBe('.head()');
    expect(model.last()).toMatch(
      /"Net revenue " int64[^]*above\n[^]*below\n[^]*x = df<caret\/>/
    );
  });

  it('knows the variables as they were when the kernel last ran something and was idle', async () => {
    const { ask, model, kernel } = setUp([HERE]);
    model.otherwise = () => 'x';
    await ask();
    kernel.call = () => Promise.reject(new Error('Asked needlessly.'));
    for (const state of [{}, { status: 'busy', activity: 1 }]) {
      Object.assign(kernel, state);
      await ask();
      expect(model.last()).toContain('Net revenue');
    }
  });

  it('sends no secret or private cell, and suggests no mask', async () => {
    const secrets = 'password = "hunter22"  # canary';
    const { ask, model } = setUp([
      secrets,
      { source: 'mine', private: true },
      HERE
    ]);
    model.script(
      ({ messages }) =>
        `x = df; y = "${/\[secret \w+\]/.exec(messages[0].text)[0]}"`
    );
    expect(await ask()).toBe('');
    expect(model.last()).not.toMatch(/hunter22|canary|mine/);
  });

  it('sends nothing from a private cell or an ignored notebook', async () => {
    const hidden = setUp([{ ...HERE, private: true }]);
    const ignored = setUp([HERE]);
    ignored.workspace.files.resolve = () =>
      Promise.reject(new Refusal('Ignored'));
    for (const { ask, model } of [hidden, ignored]) {
      expect([await ask(), model.requests]).toEqual(['', []]);
    }
  });

  it('ends as soon as it is cancelled', async () => {
    const { ask, model } = setUp([HERE]);
    const typing = new AbortController();
    model.script(() => new Promise(() => typing.abort(new Error('Typed'))));
    await expect(ask(typing.signal)).rejects.toThrow('Typed');
  });
});

it.each([
  ['the line repeated', 'x = df|', 'x = df.sum()', '.sum()'],
  ['only the rest', 'x = |', 'df.sum()', 'df.sum()'],
  ['a fence with prose', 'x = |', 'Sure:\n```python\nx = 1\n```\nDone', '1'],
  ['an open fence', 'x = |', '```\nx = 1\ny = 2', '1\ny = 2'],
  [
    'the whole cell',
    'if a:\n    b|',
    'if a:\n    b = 1\n    c = 2',
    ' = 1\n    c = 2'
  ],
  ['a lost indent', 'if a:\n    b|', 'b = 1', ' = 1'],
  ['closed brackets', 'df["Ne|"]', 'df["Net"].sum()', 't'],
  ['nested brackets', 'print(|)', 'print(len(x))', 'len(x)'],
  ['the next line repeated', 'a|\nprint(a)', 'a = 1\nprint(a)', ' = 1'],
  ['less than was typed', 'total = 1|', 'total', ''],
  ['nothing', 'a|', '', '']
])('finds the insertion in a reply with %s', (_, cell, reply, insertion) => {
  const [before, after] = cell.split('|');
  expect(insertionOf(reply, before, after)).toBe(insertion);
});
