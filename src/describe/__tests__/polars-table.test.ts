import { shownBy } from '../../verify/shown';
import { displayed, printed } from '../../workspace/__tests__/memory';
import { describeOutputs } from '../output-text';

const TABLE = `shape: (1_200, 2)
┌─────────┬──────┐
│ town    ┆ n    │
│ ---     ┆ ---  │
│ str     ┆ i64  │
╞═════════╪══════╡
│  Le Puy ┆ 12   │
│ …       ┆ …    │
│         ┆ null │
└─────────┴──────┘`;

it('gives the model every value of a Polars table, without the frame', () => {
  const { text } = describeOutputs([printed(`Before\n${TABLE}\nAfter`)]);
  expect(text).toBe(`Before
shape: (1_200, 2)
town|n
str|i64
 Le Puy|12
…|…
|null
After`);
});

it.each([
  ['a wrapped header', TABLE.replace('│ ---', '│ name    ┆      │\n│ ---')],
  ['a bar in a value', TABLE.replace('Le Puy', 'Le|Puy')],
  ['another drawing', '┌───┐\n│ a │\n└───┘']
])('keeps the borders for %s', (_, text) => {
  expect(describeOutputs([printed(text)]).text).toBe(text);
});

it('lets Verify compare the table that the user sees', () => {
  const { displays, gap } = shownBy([displayed({ 'text/plain': TABLE })]);
  expect([displays.join('\n'), gap]).toEqual([TABLE, 'abbreviated']);
});
