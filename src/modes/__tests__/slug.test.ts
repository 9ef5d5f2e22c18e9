import { latinSlugOf, slugOf } from '../slug';

it('keeps the letters of any script in the name of a file', () => {
  expect(
    ['Café rules.md', '月次 レポート', 'Мой отчёт', '../x'].map(slugOf)
  ).toEqual(['cafe-rules', '月次-レポート', 'мой-отчёт', 'x']);
});

it('gives each name of a mode its own Latin slug', () => {
  const slugs = [
    '分析',
    '報告',
    '分析 1',
    '報告 1',
    'SQL分析',
    'SQL報告',
    '🙂',
    '📈'
  ].map(name => latinSlugOf(name, 'custom'));
  expect(new Set(slugs).size).toBe(8);
  expect(slugs.filter(slug => !/^[a-z\d]+(-[a-z\d]+)*$/.test(slug))).toEqual(
    []
  );
  expect(latinSlugOf('Révision 2', 'custom')).toBe('revision-2');
});
