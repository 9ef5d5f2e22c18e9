import fc from 'fast-check';
import { displayed, printed, raised } from '../../workspace/__tests__/memory';
import { compare } from '../compare';
import { draw, png, value } from './support';

const ofText = (a, b, name = 'stdout') =>
  compare([printed(a, name)], [printed(b, name)], draw);

test.each([
  [
    'Date:  Mon, 04 Jan 2027   AIC:  771.5',
    'Date:  Tue, 02 Feb 2027   AIC:  771.5'
  ],
  ['Time:  03:37:53   BIC:  779.7', 'Time:  11:02:00   BIC:  779.7'],
  ['<Model object at 0x7f3a2c1b9d60>', '<Model object at 0x7f99aa01c2e0>'],
  ['<Axes at 0x000001F2A3B4C5D0>', '<Axes at 0x10a3b4c50>'],
  ['<environment: 0x55d0c1a2b3c8>', '<environment: 0x600001a2b3c8>'],
  ['0.30000000000000004', '0.3'],
  ['It is 0.30000000000000004.', 'It is 0.3.'],
  ['[1. 2.]', '[ 1.00000000e+00  2.00000000e+00]'],
  ['(1+0.9999999999999998j)', '(1+1.0j)'],
  [
    'The autoreload extension is already loaded. To reload it, use:\n  %reload_ext autoreload\n',
    ''
  ],
  ['  Cell In[41], line 2', '  Cell In[3], line 2'],
  ["{'a', 'b', 'c'}", "{'c', 'a', 'b'}"],
  [
    '100%|█████| 5/5 [00:01<00:00, 4.9it/s]\nok',
    '\r 20%|█    | 1/5\r100%|█████| 5/5 [00:09<00:00, 1.8s/it]\nok'
  ],
  ['doneing\n', 'working\rdone\n'],
  ['ac', 'ab\bc'],
  ['red', '\x1b[31mred\x1b[0m  \n\n']
])('%j is the same as %j', async (a, b) => {
  expect(await ofText(a, b)).toBeUndefined();
});

test.each([
  ['41', '42'],
  ['12345678901234567890', '12345678901234567891'],
  ['1', '1.0'],
  ['0.5', '-0.5'],
  ['0.123456', '0.123457'],
  ['1234567890.12', '1234567890.13'],
  ['p = 1e-20', 'p = 1e-50'],
  ['p = 1e-17', 'p = 1e-14'],
  ['took 24 hours', 'took 12 hours'],
  ['runtime 106.875', 'runtime 251.300'],
  ['version 1.10.2', 'version 1.1.2'],
  ['0xff00ff', '0xff00aa'],
  ['colour: 0xff00ff', 'colour: 0xff00aa'],
  ['Mean response: 120 ms', 'Mean response: 150 ms'],
  ['Mean trip time: 12.5 minutes', 'Mean trip time: 14.5 minutes'],
  ['Took 0.5s for 10 rows', 'Took 0.5s for 11 rows'],
  ['10/10 - 1s 5ms/step - loss: 0.3', '10/10 - 1s 5ms/step - loss: 0.4'],
  ['2026-01-02 10:00:01', '2026-01-02 10:00:02'],
  ['/tmp/tmpa1/out.csv', '/tmp/tmpa1/other.csv'],
  ["['a', 'b']", "['b', 'a']"],
  [' a', 'a'],
  ['1 23 0.5', '12 3 0.5'],
  ['a\nb', 'a'],
  ['', 'a']
])('%j differs from %j', async (a, b) => {
  expect(await ofText(a, b)).toBeDefined();
});

test("a warning counts by its words, not by its place or by Python's warning only once", async () => {
  const warning = (file, words) =>
    `${file}:3: UserWarning: ${words}\n  warn(x)\n`;
  const old = warning('/home/a/lib.py', 'Careful');
  expect(
    await ofText(old, warning('C:\\lib\\b.py', 'Careful'), 'stderr')
  ).toBeUndefined();
  expect(await ofText('', old, 'stderr')).toBeUndefined();
  expect(await ofText(old, warning('a.py', 'Other'), 'stderr')).toBeDefined();
  expect(
    await ofText(`${old}one\n  two`, `${old}uno\n  two`, 'stderr')
  ).toBeDefined();
});

test('how a stream was split and interleaved never counts', async () => {
  const chunks = fc.array(
    fc.string({ unit: fc.constantFrom(...'a1.e \n\r\b') })
  );
  await fc.assert(
    fc.asyncProperty(chunks, async parts => {
      const whole = [
        printed('!'.repeat(parts.length), 'stderr'),
        printed(parts.join(''))
      ];
      const split = parts.flatMap(part => [
        printed(part),
        printed('!', 'stderr')
      ]);
      expect(await compare(whole, split, draw)).toBeUndefined();
    }),
    { seed: 1 }
  );
});

test('a difference shows the changed lines in their context, without the noise', async () => {
  const text = (address, total) =>
    [
      'a',
      'b',
      'c',
      `<x at ${address}>`,
      `total ${total}`,
      'd',
      'e',
      'f',
      'g'
    ].join('\n');
  expect(
    await ofText(text('0x7f0000000001', 1), text('0x7f0000000002', 2))
  ).toEqual({
    images: [],
    lines: [
      { kind: 'gap' },
      { kind: 'same', text: 'c' },
      { kind: 'same', text: '<x at 0x7f0000000002>' },
      { kind: 'removed', text: 'total 1' },
      { kind: 'added', text: 'total 2' },
      { kind: 'same', text: 'd' },
      { kind: 'same', text: 'e' },
      { kind: 'gap' }
    ]
  });
});

test('a huge difference is kept short, and a long line is shown where it differs', async () => {
  const many = sign =>
    Array.from({ length: 50_000 }, (_, n) => sign + n).join('\n');
  const { lines } = await ofText(many('a'), many('b'));
  expect(lines.length).toBeLessThan(210);
  expect(lines).toContainEqual({ kind: 'added', text: 'b0' });
  const long = word => `${'1'.repeat(200_000)}${word}${'x '.repeat(100_000)}`;
  const [removed, added] = (await ofText(long('old'), long('new'))).lines;
  expect(removed.text).toMatch(/^….{1,400}…$/);
  expect([removed.text, added.text]).toEqual([
    expect.stringContaining('old'),
    expect.stringContaining('new')
  ]);
});

test('rich outputs count by their content', async () => {
  const same = async (a, b) =>
    !(await compare([displayed(a)], [displayed(b)], draw));
  const html = (id, text) => ({
    'text/plain': '<IPython.core.display.HTML object>',
    'text/html': `<p id="${id}">${text}</p>`
  });
  const widget = id => ({
    'application/vnd.jupyter.widget-view+json': { model_id: id },
    'text/plain': id
  });
  const plotly = 'application/vnd.plotly.v1+json';
  expect(await same(html('a', 'x'), html('b', 'x'))).toBe(true);
  expect(await same(html('a', 'x'), html('a', 'y'))).toBe(false);
  expect(await same(widget('a'), widget('b'))).toBe(true);
  expect(
    await same(
      { 'application/json': { a: 1, b: 2 } },
      { 'application/json': { b: 2, a: 1 } }
    )
  ).toBe(true);
  const chart = {
    [plotly]: { data: [{ y: [1] }], layout: { autosize: true } },
    'image/png': '0'
  };
  expect(await same(chart, { [plotly]: { data: [{ y: [1] }] } })).toBe(true);
  expect(await same(chart, { [plotly]: { data: [{ y: [2] }] } })).toBe(false);
  const titled = text => ({
    [plotly]: { data: [], layout: { title: { text } } }
  });
  expect(await same(titled('Total 260'), titled('Total 200'))).toBe(false);
  expect(await compare([value('1')], [value('2')], draw)).toBeDefined();
});

test('an error counts by its name and message', async () => {
  const old = [raised('KeyError', "'a'", ['Cell In[9]'])];
  expect(
    await compare(old, [raised('KeyError', "'a'", ['other'])], draw)
  ).toBeUndefined();
  expect(await compare(old, [raised('KeyError', "'b'")], draw)).toBeDefined();
});

test('images count by their pixels', async () => {
  const images = async (a, b) =>
    (await compare(a.map(png), b.map(png), draw))?.images;
  const black = '0,0,0,0,0,0';
  expect(await images([black], ['9,9,9,9,9,255'])).toBeUndefined();
  expect(await images(['broken\n'], ['broken'])).toBeUndefined();
  for (const other of ['99,99,99,99,99,0', '0,0', 'broken']) {
    expect(await images([black], [other])).toMatchObject([
      { before: { base64: black }, after: { base64: other } }
    ]);
  }
  expect(await images([black, '1'], [black])).toMatchObject([
    { before: { base64: '1' }, after: undefined }
  ]);
});

test('a chart that a script draws is compared by its description', async () => {
  const altair = (id, highest) => {
    const spec = {
      mark: 'bar',
      data: { values: [{ n: 1 }, { n: highest }] },
      encoding: { y: { field: 'n', type: 'quantitative' } }
    };
    const html = `<div id="${id}"></div><script>.then(() => displayChart(vegaEmbed));\n }\n })(${JSON.stringify(spec)}, {});</script>`;
    return [displayed({ 'text/html': html })];
  };
  expect(await compare(altair('a', 9), altair('b', 9), draw)).toBeUndefined();
  expect(await compare(altair('a', 9), altair('b', 5), draw)).toBeDefined();
});
