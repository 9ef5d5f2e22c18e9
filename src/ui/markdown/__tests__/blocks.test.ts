import fc from 'fast-check';
import { blocksOf, BlockStream } from '../blocks';
import { isSafeTex } from '../maths';

function formulasOf(text) {
  const found = [];
  JSON.stringify(blocksOf(text), (_, value) => {
    if (value?.type === 'maths') {
      found.push(value.tex.trim());
    }
    return value;
  });
  return found;
}

describe('formulas', () => {
  test.each([
    ['$x^2$ and \\(y\\)', ['x^2', 'y']],
    ['It costs $5, and $a_1 * b_1$ more', ['a_1 * b_1']],
    ['$2x$, $3 + 4$ and $5 \\times n$', ['2x', '3 + 4', '5 \\times n']],
    ['the $n$th row, ($p < 0.05$).', ['n', 'p < 0.05']],
    ['Sum:\n$$\na\n- b\n=\nc\n$$\nDone', ['a\n- b\n=\nc']],
    ['so $$a$$ and \\[b\\]', ['a', 'b']],
    ['- item\n  \\[\n  a\n  \\]', ['a']],
    ['| $a$ | $5 |\n|-|-|\n| $6 | $b$ |', ['a', 'b']],
    ['\\begin{align}\na\n\\end{align}', ['\\begin{align}\na\n\\end{align}']]
  ])('are found in %j', (text, expected) => {
    expect(formulasOf(text)).toEqual(expected);
  });

  test.each([
    'from $5 to $12',
    '$5-$12, or **$5**/**$12**',
    '5$ or 6$',
    'Costs $5-$10. Profit in k$',
    'over $5 (k$), or $3 in M$',
    'US$5 and A$ 7',
    'Revenue ($) and cost ($)',
    'df$a+df$b',
    '$HOME/$USER',
    '\\$a\\$',
    '$5 for `df$a`',
    '`$a$`',
    '```r\n$a$\n$$b$$\n```',
    '$$ is dear\n\nand so is $$'
  ])('are not seen in %j', text => {
    expect(formulasOf(text)).toEqual([]);
  });

  test('that could load a URL or redefine a command are not typeset', () => {
    const unsafe = [
      '\\style{background:red}{a}',
      '\\mmlToken{mglyph}[src=a.png]{}',
      '\\renewcommand{\\pi}{3}',
      '\\def\\a{b}'
    ];
    const safe = ['\\left(\\frac{a}{b}\\right)', '\\det A', 'a \\newline b'];
    expect(unsafe.filter(isSafeTex)).toEqual([]);
    expect(safe.filter(isSafeTex)).toEqual(safe);
  });
});

describe('a stream of blocks', () => {
  test('keeps its finished blocks, and starts again with another text', () => {
    const stream = new BlockStream();
    const [first] = stream.read('one\n\ntwo\n\nthree\n\nfo');
    expect(stream.read('one\n\ntwo\n\nthree\n\nfour')[0]).toBe(first);
    expect(stream.read('other')).toMatchObject([{ raw: 'other' }]);
  });

  test('reads as the whole text does, wherever it is cut', () => {
    const piece = fc.constantFrom(
      ...['\n', '\n\n', '\n\n', 'word ', '- ', '1. ', '  ', '> ', '# '],
      ...['```', '$$', '$', '**', '|a|b|\n|-|-|\n', '---', '\r\n']
    );
    const shown = blocks => blocks.filter(({ type }) => type !== 'space');
    fc.assert(
      fc.property(fc.array(piece, { maxLength: 40, size: 'max' }), pieces => {
        const text = pieces.join('');
        const stream = new BlockStream();
        for (let end = 0; end < text.length; end++) {
          stream.read(text.slice(0, end));
        }
        expect(shown(stream.read(text))).toEqual(shown(blocksOf(text)));
      }),
      { seed: 1, numRuns: 150 }
    );
  });
});
