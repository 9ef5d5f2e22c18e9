import fc from 'fast-check';
import { Refusal } from '../../base/errors';
import { differingSpan, replaceOnce } from '../replace';

describe('replaceOnce', () => {
  it('takes diff markers and replacement patterns literally', () => {
    expect(
      replaceOnce('Sales\n=======\n(a.*)', 'Sales\n=======', '$& $$\n=======')
    ).toBe('$& $$\n=======\n(a.*)');
  });

  it('shows each place of a text that occurs twice', () => {
    const text = ['a', 'x = 1', ...'bcdefg', 'x = 1', 'h'].join('\n');
    expect(() => replaceOnce(text, 'x = 1', '')).toThrow(
      /matches 2 times.*\n--- lines 1-4\na\nx = 1\nb\nc\n--- lines 7-10\nf\ng\nx = 1\nh$/
    );
  });

  it('counts matches that overlap', () => {
    expect(() => replaceOnce('aaa', 'aa', 'b')).toThrow('matches 2 times');
  });

  it('shows the nearest text instead of guessing', () => {
    const text = [...'abcdef', '\trate  = 0.25', ...'ghij'].join('\n');
    expect(() => replaceOnce(text, '    rate = 0.1', '')).toThrow(
      /does not match.*\n--- lines 5-9\ne\nf\n\trate {2}= 0.25\ng\nh$/
    );
  });

  it('refuses to look for nothing', () => {
    expect(() => replaceOnce('a', '', 'b')).toThrow(Refusal);
  });
});

it('finds a span that turns one text into another without splitting a character', () => {
  const text = fc.string({
    unit: fc.constantFrom('a', '\n', '😀', '😁', '🈀')
  });
  fc.assert(
    fc.property(text, text, (before, after) => {
      const { start, end, text } = differingSpan(before, after);
      const parts = [before.slice(0, start), text, before.slice(end)];
      expect(parts.join('')).toBe(after);
      expect(parts.join('|')).not.toMatch(/\p{Surrogate}/u);
    }),
    { seed: 1 }
  );
});
