import fc from 'fast-check';
import { escapePrices } from '../dollars';

it.each([
  'From \\$57,000 down to \\$30,000.',
  'Costs \\$5-\\$10. Profit in k\\$',
  '- North: **\\$5**\n- South: **\\$6**',
  '| a | Sales (\\$) |\n|-|-|\n| b | \\$ 6 |',
  '5 \\$ or 6 \\$',
  'It costs \\$5, and $r = 0.3$ or $2x$.'
])('escapes the prices of %j', once => {
  const twice = once.replaceAll('\\$', '\\\\$');
  expect(escapePrices(once.replaceAll('\\$', '$'))).toBe(twice);
  expect(escapePrices(once)).toBe(twice);
});

it.each([
  'Only $5 here.\n\nAnd $6 here.',
  '$x$, $2^n$, $ y $, $ 2^n $ and $$ 5 $$',
  '`$5 and $6`',
  '```sh\necho $1\n\necho $2 $3\n```',
  '    echo $1 $2',
  'Already \\\\$5 and \\\\$6, or $x = \\$5$',
  'https://example.org/?a=$1&b=$2',
  'df$a and df$b'
])('leaves %j as it is', text => {
  expect(escapePrices(text)).toBe(text);
});

it('leaves the lines that the cell had before', () => {
  expect(escapePrices('$1 or $2\n$3 or $4', '$1 or $2')).toBe(
    '$1 or $2\n\\\\$3 or \\\\$4'
  );
});

it('adds nothing but backslashes before dollar signs', () => {
  const piece = fc.constantFrom(
    '$',
    '$$',
    '5',
    ' ',
    'x',
    '\n',
    '\n\n',
    '`',
    '```',
    '    ',
    '^'
  );
  fc.assert(
    fc.property(fc.array(piece, { maxLength: 30 }), pieces => {
      const text = pieces.join('');
      expect(escapePrices(text).replaceAll('\\\\$', '$')).toBe(text);
    }),
    { seed: 1, numRuns: 300 }
  );
});
