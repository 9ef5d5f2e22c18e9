import { printed } from '../../workspace/__tests__/memory';
import { shownBy, warningsOf } from '../shown';

it.each([
  [
    'a.py:1: SettingWithCopyWarning: \nA value is set.\n\nSee here\n  df[0] = 1\nDone\n',
    ['SettingWithCopyWarning: \nA value is set.\n\nSee here'],
    ['Done']
  ],
  [
    '<string>:1: UserWarning: One\nStep 2\nb.py:2: FutureWarning: Two\n  f()\n',
    ['UserWarning: One', 'FutureWarning: Two'],
    ['Step 2']
  ],
  [
    'Warning message in log(-1):\n“NaNs produced”\n',
    ['Warning message in log(-1):\n“NaNs produced”'],
    []
  ],
  [
    'INFO:root:Read\nWARNING:root:3 rows skipped\n',
    ['WARNING:root:3 rows skipped'],
    ['INFO:root:Read', 'WARNING:root:3 rows skipped']
  ],
  ['Fitting, with no warning\n', [], ['Fitting, with no warning']]
])('finds the warnings in %j', (text, warnings, rest) => {
  const shown = shownBy([printed(text, 'stderr')]);
  expect([warningsOf(shown), shown.stderr]).toEqual([warnings, rest]);
});
