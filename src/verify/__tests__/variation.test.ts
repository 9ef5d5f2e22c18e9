import { printed } from '../../workspace/__tests__/memory';
import { isOk } from '../report';
import { bench, png } from './support';

beforeAll(() => {
  jest.spyOn(Date, 'now').mockReturnValue(Date.parse('2031-03-04T10:20:30Z'));
});
afterAll(() => jest.restoreAllMocks());

async function verify(stored, ...runs) {
  const outputs = it => (typeof it === 'string' ? [printed(it)] : it);
  const { verifier, kernels } = bench(
    [{ source: 'x', outputs: outputs(stored) }],
    {
      x: { runs: runs.map(outputs) }
    }
  );
  const results = await verifier.run();
  return {
    status: results[0].status,
    ok: isOk(results),
    runs: kernels.started
  };
}

test.each([
  ['Date: 2030-12-24 09:01  AIC: 5.1', 'Date: 2031-03-04 10:20  AIC: 5.1'],
  [
    'Date: Tue, 24 Dec 2030\nTime: 09:01:02',
    'Date: Tue, 04 Mar 2031\nTime: 15:50:30'
  ],
  ['Tue Dec 24 09:01:02 2030', 'Tue Mar  4 10:20:30 2031'],
  ['Made on December 24, 2030.', 'Made on March 04, 2031.'],
  [
    '2030-12-24 09:01:02,123 - INFO - ready',
    '2031-03-04 10:20:30,456 - INFO - ready'
  ],
  [
    'CPU times: user 2 ms, total: 2 ms\nWall time: 1min 3s',
    'CPU times: total: 1.2 s\nWall time: 3 ms'
  ],
  [
    '   user  system elapsed \n  0.1 0.0 0.1 \nx',
    '   user  system elapsed \n  0.3 0.1 0.4 \nx'
  ]
])(
  'only the clock tells %j from %j, which needs no second run',
  async (stored, clean) => {
    expect(await verify(stored, clean)).toEqual({
      status: 'varies',
      ok: true,
      runs: 1
    });
  }
);

test.each([
  ['Fitted in 0.1105s', 'Fitted in 0.1s', 'Fitted in 1.47s'],
  ['Took 1min 2s for 10 rows', 'Took 0.5s for 10 rows', 'Took 2s for 10 rows'],
  ['[0 1 1 0 1]', '[1 1 0 0 0]', '[0 0 0 0 0]'],
  ['[0.1 0.2\n 0.3]', '[0.4 0.5 0.6]', '[0.7 0.8 0.9]'],
  ['a\nb\nc', 'd', 'e\nf'],
  ['out 1', 'out 2\nout 3', 'out 4\nout 5\nout 6'],
  [[png('0,0,0,0,0')], [png('99,99,99,99,99')], [png('200,200,200,200,200')]]
])('%j varies, where clean runs give %j and %j', async (stored, ...runs) => {
  expect(await verify(stored, ...runs)).toEqual({
    status: 'varies',
    ok: true,
    runs: 2
  });
});

test.each([
  ['took 24 hours', 'took 12 hours', 'took 12 hours'],
  ['Last sale: 2030-12-24', 'Last sale: 2030-12-25', 'Last sale: 2030-12-25'],
  ['Median 10:21', 'Median 10:22', 'Median 10:22'],
  [
    'Date: 2030-12-24  AIC: 5.1',
    'Date: 2031-03-04  AIC: 5.2',
    'Date: 2031-03-04  AIC: 5.2'
  ],
  ['0.93 in 0.2s', '0.85 in 0.1s', '0.85 in 1.5s'],
  ['0.1\n260', '0.2\n200', '0.3\n200'],
  ['noise 0.1\nDropped 3 rows', 'noise 0.2', 'noise 0.3'],
  [' a', 'a', 'a'],
  [
    [png('0,0,0,0,0'), printed('1')],
    [png('99,99,99,99,99'), printed('2')],
    [png('99,99,99,99,99'), printed('3')]
  ]
])('%j differs, where clean runs give %j and %j', async (stored, ...runs) => {
  expect(await verify(stored, ...runs)).toMatchObject({
    status: 'different',
    ok: false
  });
});

test('groups that two runs happen to order alike get further runs', async () => {
  const [ab, ba] = ['a 1\nb 2', 'b 2\na 1'];
  expect(await verify(ab, ba, ba, ab)).toMatchObject({
    status: 'varies',
    runs: 3
  });
  expect(await verify(ab, ba)).toMatchObject({ status: 'different', runs: 5 });
});
