import fc from 'fast-check';
import { projectWith } from '../../modes/__tests__/projects';
import {
  displayed,
  MemoryWorkspace,
  printed
} from '../../workspace/__tests__/memory';
import { english } from '../../base/translation';
import { Drafts } from '../drafts/drafts';
import { effectOf, slashesOf } from '../drafts/slash';
import { Stash } from '../../base/stash';
import { completed, triggerAt } from '../drafts/trigger';
import { MENTION_SOURCES } from '../mentions';
import { matching } from '../mentions/matching';

const PATH = 'work/a.ipynb';
const IMAGE = {
  kind: 'image',
  label: 'a.png',
  image: { mimeType: 'image/png', base64: 'A'.repeat(900) }
};

function setUp(cells = [], files = {}, room = Infinity) {
  const workspace = new MemoryWorkspace(cells, { path: PATH, files });
  const { kernel } = workspace;
  kernel.variables = { df: 'DataFrame 2×1: Net revenue (int64)', n: 'int 3' };
  Object.assign(kernel.helpers, {
    'columns.names': () => ({ df: [{ name: 'Net revenue', type: 'int64' }] }),
    'variables.describe': ({ names }) => [
      { found: true, text: `${names}: described` }
    ]
  });
  const stored = new Map();
  const storage = {
    getItem: key => stored.get(key) ?? null,
    removeItem: key => stored.delete(key),
    setItem(key, value) {
      if (value.length > room) {
        throw new Error('Full');
      }
      stored.set(key, value);
    }
  };
  const load = () =>
    new Drafts({
      workspace: () => workspace,
      sources: () => MENTION_SOURCES,
      stash: new Stash(() => storage, '/'),
      trans: english
    });
  const labels = async query => {
    const context = {
      workspace,
      trans: english,
      signal: new AbortController().signal
    };
    const found = await Promise.all(
      MENTION_SOURCES.map(it => it.suggest(query, context))
    );
    return matching(found.flat(), query).map(({ label }) => label);
  };
  const drafts = load();
  return { drafts, draft: drafts.of(PATH), kernel, labels, load, workspace };
}

describe('mentions', () => {
  it('offer cells, variables, columns and files, the best match first', async () => {
    const { labels } = setUp(
      ['x = revenue', '', { source: 'revenue', private: true }],
      {
        'work/revenue.csv': '',
        'data/raw.csv': ''
      }
    );
    expect(await labels('reven')).toEqual([
      'revenue.csv',
      'df.Net revenue',
      'Cell 1',
      'df'
    ]);
    expect(await labels('cell')).toEqual(['Cell 1']);
    expect(await labels('../data/r')).toEqual(['../data/raw.csv']);
  });

  it('offer what a busy kernel last held, and do not wait for it', async () => {
    const { labels, kernel, draft } = setUp();
    await labels('');
    Object.assign(kernel, {
      status: 'busy',
      activity: 1,
      call: () => new Promise(() => {})
    });
    expect(await labels('df')).toEqual(['df', 'df.Net revenue']);
    await draft.mention(
      { source: 'variables', key: 'df' },
      { kind: 'variable', label: 'df' }
    );
    expect(draft.chips[0].attachments[0].text).toContain('not idle');
  });

  it('forget what a kernel held once another cell is private', async () => {
    const { labels, kernel, workspace } = setUp(['df = load()']);
    await labels('');
    kernel.status = 'busy';
    workspace.own.list[0].private = true;
    expect(await labels('df')).toEqual([]);
  });

  it('attach the start of a table, and refuse what the file tools refuse', async () => {
    const { drafts, draft } = setUp([], {
      'data/t.csv': '1,2\n'.repeat(5000),
      'work/.env': 'A=1'
    });
    await drafts.attachFiles(PATH, ['data/t.csv', 'work/.env']);
    expect(draft.fault).toBe('.env cannot be attached. .env may hold secrets.');
    expect((await draft.take()).attachments).toEqual([
      {
        kind: 'file',
        label: '../data/t.csv',
        text: expect.stringMatching(/^[^]{100,1000}read_dataframe …\]$/)
      }
    ]);
  });
});

describe('a draft', () => {
  it('sends a cell once, as it is by then, with its plot', async () => {
    const outputs = [printed('Out'), displayed({ 'image/png': 'AAAA' })];
    const { drafts, draft, workspace } = setUp([{ source: 'old', outputs }]);
    await drafts.attachCells(PATH, ['c1', 'c1']);
    workspace.own.list[0].source = 'new';
    const [message, second] = await Promise.all([draft.take(), draft.take()]);
    expect(message.attachments).toMatchObject([
      { label: 'Cell 1', text: expect.stringMatching(/new[^]*Out/) },
      { image: { base64: 'AAAA' } }
    ]);
    expect([second, draft.isEmpty]).toEqual([undefined, true]);
  });

  it.each([
    ['no longer in the notebook', list => list.pop()],
    ['private', list => (list[0].private = true)]
  ])('is kept whole if a cell is %s', async (cause, change) => {
    const { drafts, draft, workspace } = setUp(['a']);
    draft.setText('Why?');
    await drafts.attachCells(PATH, ['c1']);
    change(workspace.own.list);
    expect(await draft.take()).toBeUndefined();
    expect(draft).toMatchObject({
      text: 'Why?',
      fault: `Cell 1 cannot be attached. The cell is ${cause}.`
    });
  });

  it('outlasts a reload, without its images if the browser is full', async () => {
    const { drafts, draft, load } = setUp(['a'], {}, 800);
    draft.setText('Half a thought');
    await drafts.attachCells(PATH, ['c1']);
    draft.attach(IMAGE);
    expect(await load().of(PATH).take()).toMatchObject({
      text: 'Half a thought',
      attachments: [{ label: 'Cell 1' }]
    });
    expect(load().of(PATH).isEmpty).toBe(true);
  });

  it('refuses a fifth image', () => {
    const { draft } = setUp();
    Array.from({ length: 5 }, () => draft.attach(IMAGE));
    expect([draft.chips.length, draft.fault]).toEqual([
      4,
      'A message takes up to 4 images.'
    ]);
  });
});

describe('typing', () => {
  it.each([
    ['Plot @df.re', '@df.re'],
    ['売上を＠df', '@df'],
    ['(@', '@'],
    ['/rev', '/rev'],
    ['me@example.org', undefined],
    ['a @ b', undefined],
    ['and /rev', undefined],
    ['/data/raw', undefined]
  ])('%s asks for %s', (text, wanted) => {
    const trigger = triggerAt(text, text.length);
    expect(trigger && trigger.sign + trigger.query).toBe(wanted);
  });

  it('keeps the text around a completed mention', () => {
    fc.assert(
      fc.property(fc.string(), fc.string(), (before, after) => {
        const text = `${before} @d ${after}`;
        const trigger = triggerAt(text, before.length + 3);
        expect(completed(text, trigger, '@df').text).toBe(
          `${before} @df ${after}`
        );
      }),
      { seed: 1 }
    );
  });
});

describe('a slash', () => {
  const project = projectWith({
    commands: [
      { name: 'review', body: 'Review $ARGUMENTS.', mode: 'explain' },
      { name: 'debug', body: 'Mine' }
    ],
    skills: [{ name: 'audit', description: 'Audits' }]
  });
  const slashes = slashesOf(
    project,
    'code',
    [
      { name: 'undo', description: '', command: 'x:undo' },
      { name: 'new', description: '', command: 'x:new', leads: true }
    ],
    english
  );

  it.each([
    ['/Review a $& b', { text: 'Review a $& b.', mode: { slug: 'explain' } }],
    ['/debug this', { text: 'Mine\n\nthis' }],
    ['/ask Why?', { text: 'Why?', switchTo: 'ask' }],
    ['/audit', { text: 'Use the skill "audit".' }],
    ['/undo', { command: 'x:undo', text: '' }],
    ['/new plot it', { command: 'x:new', text: 'plot it' }],
    ['/remember we use euros', { text: 'Remember this: we use euros' }],
    [
      '/init',
      {
        text: expect.stringContaining('```rule'),
        mode: { slug: 'ask', readOnly: true }
      }
    ],
    ['/undo the filter', { text: '/undo the filter' }],
    ['/data is full', { text: '/data is full' }]
  ])('%s', (text, effect) => {
    expect(effectOf(text, slashes)).toEqual(effect);
  });
});

describe('the open file', () => {
  const files = {
    'work/tools.py': 'import os\n\ndef load():\n    return 1\n',
    'work/patients.txt': 'Ann'
  };
  const place = {
    path: 'work/tools.py',
    first: 3,
    last: 4,
    selected: 'def load():\n    return 1'
  };
  const sent = async (draft, ...places) => {
    places.forEach(it => draft.followEditor(it));
    draft.setText('Explain');
    return (await draft.take()).attachments;
  };

  it('goes with one message, as its selection and the lines around it', async () => {
    const draft = setUp([], files).load().of(PATH);
    const [{ label, text }] = await sent(draft, place);
    expect(label).toBe('tools.py:3-4');
    expect(text).toMatch(/from line 3:\ndef load[^]*lines 1-5 of 5\nimport os/);
    expect(await sent(draft, place)).toEqual([]);
  });

  it('stays out once the user has left it, and if a private cell names it', async () => {
    const cells = [{ source: 'open("patients.txt")', private: true }];
    const draft = setUp(cells, files).load().of(PATH);
    expect(await sent(draft, place, undefined)).toEqual([]);
    const data = { path: 'work/patients.txt', first: 1, last: 1, selected: '' };
    expect(await sent(draft, data)).toEqual([]);
  });
});
