import fc from 'fast-check';
import { figuresIn, Numbers } from '../figures';

const holds = (output, figure) =>
  new Numbers([output]).holds(figuresIn(figure)[0]);

it.each([
  ['12473.026870133333', '12,473.03'],
  ['12473.026870133333', '12.473,03'],
  ['12473.026870133333', '12 473'],
  ['12473.026870133333', '12,500'],
  ['12473.026870133333', '$12.5k'],
  ['1234567.8', '1.2 million'],
  ['1234567.8', '12,34,568'],
  ['0.4312', '43%'],
  ['0.4312', '43.1 percent'],
  ['0.4312', '.43'],
  ['0.4389', '0.43'],
  ['43.12', '43.1%'],
  ['43.12%', '0.43'],
  ['-5.21', 'fell by 5.2'],
  ['3.2e-07', '0.0000'],
  ['3.21e-07', '3.2 × 10^-7'],
  ['2.275679e+10', '22.8bn'],
  ['np.float64(552.5)', '552.50'],
  ['a,120,340', '340'],
  ['1,153 rows', '1153'],
  ['552.5', '合計は552.5です']
])('the output %s is a source for %s', (output, figure) => {
  expect(holds(output, figure)).toBe(true);
});

it.each([
  ['12473.02', '12,573'],
  ['12473.02', '12473.20'],
  ['0.4312', '44%'],
  ['0.4312', '43'],
  ['149', '100'],
  ['42.1', '42.7'],
  ['1234567.8', '1.3 million']
])('the output %s is no source for %s', (output, figure) => {
  expect(holds(output, figure)).toBe(false);
});

it('takes no name, ordinal or version for a figure', () => {
  expect(figuresIn('Q3, float64, the 2nd col_1 in 3.12.0, a 3D plot')).toEqual(
    []
  );
});

it('finds any number again, however it is rounded and grouped', () => {
  const number = fc.double({ min: 0.001, max: 1e12, noNaN: true });
  const locale = fc.constantFrom('en', 'de', 'fr', 'de-CH', 'en-IN');
  fc.assert(
    fc.property(number, fc.nat(4), locale, (value, digits, name) => {
      const written = value.toLocaleString(name, {
        maximumFractionDigits: digits
      });
      return holds(String(value), written);
    }),
    { seed: 1, numRuns: 300 }
  );
});
