import fc from 'fast-check';
import { diffRows } from '../diff-rows';

test('folds unchanged lines, but for two on each side of a change', () => {
  expect(diffRows('a\nb\nc\nd\ne\nf', 'a\nb\nc\nd\nE\nf')).toEqual([
    { kind: 'gap', count: 2 },
    { kind: 'same', line: 2 },
    { kind: 'same', line: 3 },
    { kind: 'removed', line: 4 },
    { kind: 'added', line: 4 },
    { kind: 'same', line: 5 }
  ]);
});

test('shows texts that differ throughout as replaced', () => {
  const text = mark => Array.from({ length: 900 }, (_, n) => mark + n);
  const rows = diffRows(text('a').join('\n'), text('b').join('\n'));
  expect(rows.map(row => row.kind)).toEqual([
    ...Array(900).fill('removed'),
    ...Array(900).fill('added')
  ]);
});

test('accounts for every line of both texts, and never folds a change', () => {
  const text = fc
    .array(fc.constantFrom('a', 'b', 'c', ''), { maxLength: 30, size: 'max' })
    .map(lines => lines.join('\n'));
  fc.assert(
    fc.property(text, text, (before, after) => {
      const rows = diffRows(before, after, Infinity);
      const textOf = ({ kind, line }) =>
        (kind === 'removed' ? before : after).split('\n')[line];
      const without = kind =>
        rows
          .filter(row => row.kind !== kind)
          .map(textOf)
          .join('\n');
      const changed = ({ kind }) => kind === 'added' || kind === 'removed';
      expect([without('added'), without('removed')]).toEqual([before, after]);
      expect(diffRows(before, after).filter(changed)).toEqual(
        rows.filter(changed)
      );
    }),
    { seed: 1 }
  );
});
