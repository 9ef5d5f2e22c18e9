import { withoutMarks } from '../plain-text';

it.each([
  ['## Why **`total`** fails', 'Why total fails'],
  ['See [the plot](cell:a1).', 'See the plot.'],
  ['x**2 + y**2, `f(**a, **b)`', 'x**2 + y**2, f(**a, **b)'],
  ['rows[0](1) is #1', 'rows[0](1) is #1']
])('gives the Markdown %j as the text %j', (markdown, text) => {
  expect(withoutMarks(markdown)).toBe(text);
});
