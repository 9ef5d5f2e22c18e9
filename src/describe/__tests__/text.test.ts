import fc from 'fast-check';
import { encode } from 'gpt-tokenizer';
import { countTokens, cutMiddle } from '../../base/budget';
import { findCell, shortIds } from '../../notebook/cell-ids';
import { describeOutputs } from '../output-text';
import {
  displayed,
  MemoryCell,
  printed,
  raised
} from '../../workspace/__tests__/memory';

const textOf = (...outputs) => describeOutputs(outputs).text;
const lines = (count, line) =>
  Array.from({ length: count }, (_, i) => line(i)).join('\n');
const scrambled = i => Math.imul(i + 1, 2654435761) >>> 0;

describe('the token estimate', () => {
  it.each([
    [
      'a padded table',
      lines(
        300,
        i => `${i}     ${(scrambled(i) / 7e5).toFixed(6)}   ${i % 9}      NaN`
      )
    ],
    [
      'CSV',
      lines(
        300,
        i => `2024-03-${10 + (i % 18)},north,${scrambled(i) % 99999}.25`
      )
    ],
    [
      'code',
      lines(200, i => `    df["col_${i}"] = df.groupby("region")["x"].mean()`)
    ],
    [
      'hashes',
      lines(
        300,
        i => scrambled(i).toString(16) + scrambled(i + 999).toString(16)
      )
    ],
    [
      'Japanese',
      '東京の売上は先月より増えましたが、大阪では減りました。'.repeat(100)
    ]
  ])('is not over a tenth too low, or far too high, on %s', (_, text) => {
    const ratio = countTokens(text) / encode(text).length;
    expect(ratio).toBeGreaterThan(0.9);
    expect(ratio).toBeLessThan(1.6);
  });
});

describe('a cut', () => {
  it('keeps the start and the end of 5 MB, and says what it left out', () => {
    const text = lines(400_000, i => `line ${i}`);
    const cut = cutMiddle(text, 3600, offset => `offset=${offset}`);
    expect(encode(cut).length).toBeLessThanOrEqual(4000);
    expect(cut).toMatch(
      /^line 0\n[^]*\[… \d+ characters left out; offset=\d+ …\][^]*line 399999$/
    );
  });

  it('fits its budget and splits no character', () => {
    const property = fc.property(
      fc.string({ unit: 'grapheme', size: 'large' }),
      fc.integer({ min: 40, max: 200 }),
      (text, budget) => {
        const cut = cutMiddle(text, budget);
        expect(countTokens(cut)).toBeLessThanOrEqual(budget);
        expect(cut).not.toMatch(/\p{Surrogate}/u);
      }
    );
    fc.assert(property, { seed: 3, numRuns: 40 });
  });
});

describe('outputs', () => {
  it('read as a terminal shows them', () => {
    expect(
      textOf(
        printed('\x1b[31m10%\x1b[0m\r'),
        printed('100%\r\nend\n'),
        printed('careful\n', 'stderr')
      )
    ).toBe('100%\nend\n[stderr] careful');
  });

  it('name an error that has no traceback', () => {
    expect(textOf(raised('ValueError', 'bad'))).toBe('ValueError: bad');
  });

  it('give a syntax error once, without the name of a temporary file', () => {
    const place = 'Cell In[9], line 1\n    def f(:\n          ^';
    const error = raised('SyntaxError', 'invalid syntax (10637.py, line 1)', [
      `  ${place}\nSyntaxError: invalid syntax\n`
    ]);
    expect(textOf(error)).toBe(`${place}\nSyntaxError: invalid syntax`);
  });

  it("keep the user's lines of a traceback, and where in a library it ended", () => {
    const traceback = [
      '\x1b[31m---------------------------------------\x1b[39m',
      'KeyError                 Traceback (most recent call last)',
      '\nThe above exception was the direct cause of the following exception:\n',
      "Cell In[3], line 2\n      1 x = 1\n----> 2 df['nope']\n      3 y = 2\n",
      'File /env/lib/python3.12/site-packages/pandas/core/frame.py:4102, in get(key)\n-> 4102 lots',
      'File /env/lib/python3.12/site-packages/pandas/core/base.py:3812, in get_loc(key)\n-> 3812 more',
      "KeyError: 'nope'"
    ];
    expect(textOf(raised('KeyError', "'nope'", traceback)).split('\n')).toEqual(
      [
        'Cell In[3], line 2',
        "----> 2 df['nope']",
        'File pandas/core/base.py:3812, in get_loc(key)',
        "KeyError: 'nope'"
      ]
    );
  });

  it.each([
    [
      { 'application/vnd.plotly.v1+json': {}, 'text/html': '<div/>' },
      /^\[Plotly output, whose data cannot be read/
    ],
    [
      {
        'application/vnd.jupyter.widget-view+json': {},
        'text/plain': 'VBox()'
      },
      /^\[Widget.*not seen/
    ],
    [
      { 'image/svg+xml': '<svg/>', 'text/plain': '<Figure>' },
      /^\[Image.*not seen/
    ],
    [{ 'application/pdf': 'JVBER' }, /^\[application\/pdf output.*not seen/],
    [
      {
        'text/markdown': ['# A\n', 'b'],
        'text/plain': '<IPython.core.display.Markdown object>'
      },
      /^# A\nb$/
    ],
    [
      {
        'text/html':
          '<style>td{}</style><table><tr><th>a</th><th>b</th></tr><tr><td>1 &lt; 2</td>\n<td>&#x6771;</td></tr></table>',
        'text/plain': '<pandas.io.formats.style.Styler at 0x7f00>'
      },
      /^\| a \| b \|\n.*\n\| 1 < 2 \| 東 \|$/
    ],
    [
      {
        'text/html':
          '<table><tr><th>coef</th></tr><tr><td>-0.2</td></tr></table>',
        'text/latex': '\\begin{tabular}',
        'text/plain': "<class 'statsmodels.iolib.table.SimpleTable'>"
      },
      /^\| coef \|\n.*\n\| -0.2 \|$/
    ],
    [{ 'text/plain': "<class 'int'>" }, /^<class 'int'>$/]
  ])('describe %j', (data, text) => {
    expect(textOf(displayed(data))).toMatch(text);
  });

  it('bring a limited number of images', () => {
    const { text, images } = describeOutputs(
      Array(3).fill(displayed({ 'image/png': 'AAAA' })),
      2
    );
    expect(images).toHaveLength(2);
    expect(text).toMatch(
      /^\[Image 1\]\n\[Image 2\]\n\[Image, .*not seen it\]$/
    );
  });
});

describe('cell ids', () => {
  const ids = [
    '12345678-aaaa-1',
    '12345678-aaaa-2',
    'abcdef01-2345-6789',
    'ab'
  ];
  const cells = ids.map(id => new MemoryCell({ id }));

  it('are shown short only where that resolves', () => {
    const shown = ids.map(shortIds(cells));
    expect(shown).toEqual([
      '12345678-aaaa-1',
      '12345678-aaaa-2',
      'abcdef01',
      'ab'
    ]);
    expect(shown.map(id => findCell(cells, id).id)).toEqual(ids);
  });

  it.each([
    ['1234', /Several/],
    ['nope', /No cell.*abcdef01/],
    ['', /No cell/]
  ])('are never guessed from "%s"', (id, error) => {
    expect(() => findCell(cells, id)).toThrow(error);
  });
});

describe('a traceback that a message quotes', () => {
  const quoted = `Scoring failed.
Traceback (most recent call last):
  File "/env/site-packages/sklearn/validation.py", line 949, in _score
    scores = scorer(X)
  File "/home/me/steps.py", line 3, in encode
    return encoder.transform(X)
  File "/env/site-packages/sklearn/pipeline.py", line 1198, in score
    Xt = transform(Xt)
         ^^^^^^^^^^^^^
  File "/env/site-packages/sklearn/encoders.py", line 221, in check
    raise ValueError(msg)
    ^^^^^^^^^^^^^^^^^^^^^
ValueError: Found unknown categories`;
  const short = `Scoring failed.
Traceback (most recent call last):
  File "sklearn/validation.py", line 949, in _score
    scores = scorer(X)
  File "/home/me/steps.py", line 3, in encode
    return encoder.transform(X)
  File "sklearn/encoders.py", line 221, in check
    raise ValueError(msg)
ValueError: Found unknown categories`;

  it("keeps the user's frames and the deepest of a library, in a warning or an error", () => {
    const warning = { ...printed(quoted), name: 'stderr' };
    expect(textOf(warning)).toBe(`[stderr] ${short}`);
    expect(textOf(raised('ValueError', quoted, []))).toBe(
      `ValueError: ${short}`
    );
  });

  it('stays whole where the code prints it on purpose', () => {
    expect(textOf(printed(quoted))).toBe(quoted);
  });
});
