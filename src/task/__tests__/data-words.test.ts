import { english } from '../../base/translation';
import { lineText } from '../data-words';

const price = { column: 'price' };

test.each([
  [
    [
      { kind: 'rows', before: 100, after: 94 },
      { kind: 'added', columns: ['margin'], count: 1 },
      { kind: 'type', ...price, before: 'text', after: 'float' },
      { kind: 'missing', ...price, count: 37 }
    ],
    '100 → 94 rows; + margin; price: text → float, 37 new missing'
  ],
  [[{ kind: 'new', rows: 1, columns: 3 }], 'new, 1 row × 3 columns'],
  [
    [{ kind: 'most-rows-lost', before: 9, after: 1 }],
    '9 → 1 rows (most were lost)'
  ],
  [
    [{ kind: 'removed', columns: [...'abcdefghij'], count: 30 }],
    '− a, b, c, d, e, f, g, h and 22 more'
  ],
  [[{ kind: 'values', column: '', count: 2 }], '2 values changed'],
  [[{ kind: 'shape', before: [2, 3], after: [6] }], '2×3 → 6']
])('a data change reads as a line (%#)', (facts, text) => {
  expect(lineText({ facts, more: 0 }, english)).toBe(text);
});
