import { displayed, printed, raised } from '../../workspace/__tests__/memory';
import { english } from '../../base/translation';
import { LIMITS } from '../run';
import { isOk } from '../report';
import { verdictOf } from '../wording';
import { bench, value } from './support';

const statuses = results => results.map(({ status }) => status);
const shows = async (stored, messages) => {
  const { verifier } = bench([{ source: 'x', outputs: stored }], {
    x: messages
  });
  return (await verifier.run())[0];
};

test('goes on past errors, and gives each cell its status', async () => {
  const boom = raised('ValueError', 'boom');
  const { verifier, kernels } = bench(
    [
      { source: 'one', outputs: [value('1')] },
      { source: 'fail', outputs: [boom] },
      { source: 'one', outputs: [value('2')] },
      { source: 'one', outputs: [] },
      { source: 'one' },
      ' \n'
    ],
    { one: [value('1')], fail: [boom] }
  );
  const results = await verifier.run();
  expect(statuses(results)).toEqual([
    'same',
    'error',
    'different',
    'different',
    'not-compared',
    'same'
  ]);
  expect(results[1].failure).toEqual(boom);
  expect(verdictOf(results, english)).toEqual({
    tone: 'error',
    text: '1 failed, 2 differ'
  });
  expect(kernels).toMatchObject({ started: 2, gone: 2 });
});

test('honours tags and comments for skipping, expected errors and changing outputs', async () => {
  const boom = raised('ValueError', 'boom');
  const { verifier, kernels } = bench(
    [
      { source: 'slow', tags: ['skip-execution'] },
      { source: 'slow', tags: ['nbval-skip'] },
      '# NBVAL_SKIP\nslow',
      { source: 'fail', tags: ['raises-exception'], outputs: [boom] },
      { source: 'fail', tags: ['nbval-raises-exception'] },
      { source: 'random', tags: ['nbval-ignore-output'], outputs: [value('1')] }
    ],
    { fail: [boom], random: [value('2')] }
  );
  const results = await verifier.run();
  expect(statuses(results)).toEqual([
    'skipped',
    'skipped',
    'skipped',
    'same',
    'not-compared',
    'not-compared'
  ]);
  expect(isOk(results)).toBe(true);
  expect(verdictOf(results, english).text).toBe('Ran: 2 not compared');
  expect(kernels.ran).toEqual(['fail', 'fail', 'random']);
});

test('a tag excuses only what it names', async () => {
  const { verifier } = bench(
    [
      {
        source: 'fail',
        tags: ['raises-exception'],
        outputs: [raised('KeyError', '')]
      },
      { source: 'fail', tags: ['nbval-ignore-output'] },
      { source: 'crash', tags: ['raises-exception'] },
      'later'
    ],
    { fail: [raised('NameError', '')], crash: 'die' }
  );
  expect(statuses(await verifier.run())).toEqual([
    'different',
    'error',
    'error',
    'not-run'
  ]);
});

test('Stop leaves the running cell and the rest not run, and ends the kernel', async () => {
  const { verifier, kernels } = bench(['a', 'hang', 'b', ''], {
    hang: () => verifier.stop()
  });
  const results = await verifier.run();
  expect(statuses(results)).toEqual(['same', 'not-run', 'not-run', 'not-run']);
  expect(isOk(results)).toBe(false);
  expect(kernels).toEqual({ started: 1, gone: 1, ran: ['a', 'hang'] });
});

test('Stop while the kernel starts runs nothing, and still ends it', async () => {
  const { verifier, subject, kernels } = bench(['a']);
  const { startKernel } = subject;
  subject.startKernel = () => (verifier.stop(), startKernel());
  const running = verifier.run();
  expect(statuses(await running)).toEqual(['not-run']);
  expect(kernels).toEqual({ started: 1, gone: 1, ran: [] });
});

test('a fault ends the kernel and leaves no result', async () => {
  const { verifier, kernels } = bench(['a'], {
    a: () => {
      throw new Error('Broken');
    }
  });
  await expect(verifier.run()).rejects.toThrow('Broken');
  expect(kernels.gone).toBe(1);
  expect(verifier).toMatchObject({
    running: false,
    current: false,
    results: undefined
  });
});

test('a result holds until the next change, even if that is taken back', async () => {
  const { verifier, cells } = bench(['a']);
  await verifier.run();
  verifier.noticeChange();
  expect(verifier.current).toBe(true);
  for (const source of ['b', 'a']) {
    cells[0].source = source;
    verifier.noticeChange();
    expect(verifier.current).toBe(false);
  }
});

test('a second request joins a run, unless the notebook has changed', async () => {
  const same = bench(['a']);
  await Promise.all([same.verifier.run(), same.verifier.run()]);
  expect(same.kernels.started).toBe(1);

  let second;
  const { verifier, cells, kernels } = bench(['hang'], {
    hang: () => {
      cells[0].source = 'a';
      verifier.noticeChange();
      second = verifier.run();
    }
  });
  expect(statuses(await verifier.run())).toEqual(['not-run']);
  expect(statuses(await second)).toEqual(['same']);
  expect(kernels).toMatchObject({ started: 2, gone: 2 });
});

test('follows clear_output as a notebook does', async () => {
  const clear = wait => ({ output_type: 'clear_output', wait });
  const messages = [
    printed('a'),
    clear(false),
    value('b'),
    clear(true),
    printed('c'),
    clear(true)
  ];
  expect((await shows([printed('c')], messages)).status).toBe('same');
});

test("leaves out what an Output widget captures, and takes in the pager's help", async () => {
  const capture = msg_id => ({
    output_type: 'comm_msg',
    comm_id: 'w',
    data: { state: { msg_id } }
  });
  const help = { 'text/plain': 'Docstring' };
  const messages = [
    printed('a'),
    capture('m'),
    { output_type: 'clear_output' },
    printed('inside'),
    capture(''),
    printed('b'),
    { output_type: 'execute_reply', payload: [{ source: 'page', data: help }] }
  ];
  expect((await shows([printed('ab'), displayed(help)], messages)).status).toBe(
    'same'
  );
});

test('judges a display by its last state, which a later cell may set', async () => {
  const display = (output_type, text) => ({
    output_type,
    data: { 'text/plain': text },
    transient: { display_id: 'd' }
  });
  const { verifier } = bench(
    [
      { source: 'show', outputs: [displayed({ 'text/plain': 'done' })] },
      { source: 'update', outputs: [] }
    ],
    {
      show: [display('display_data', 'waiting')],
      update: [display('update_display_data', 'done')]
    }
  );
  expect(statuses(await verifier.run())).toEqual(['same', 'same']);
});

test('compares the start of an endless output, and says so', async () => {
  const chunk = printed('0123456\n'.repeat(10_000));
  const flood = Array(Math.ceil(LIMITS.streams / chunk.text.length) + 5).fill(
    chunk
  );
  expect(await shows(flood, flood)).toMatchObject({
    status: 'not-compared',
    gap: 'too-long'
  });
  expect(await shows([printed('x'), ...flood], flood)).toMatchObject({
    status: 'different'
  });
});

test('a line that is redrawn without end does not use up the limit', async () => {
  const redraws = Array(300).fill(printed(`\r${'.'.repeat(10_000)}`));
  const stored = [printed(`${'.'.repeat(10_000)}\nend`)];
  expect(await shows(stored, [...redraws, printed('\nend')])).toMatchObject({
    status: 'same'
  });
});

test("a widget's view is not compared, and an error that it catches fails the cell", async () => {
  const view = displayed({ 'application/vnd.jupyter.widget-view+json': {} });
  const capture = msg_id => ({
    output_type: 'comm_msg',
    comm_id: 'w',
    data: { state: { msg_id } }
  });
  const messages = [capture('m'), printed('a'), capture(''), view];
  for (const stored of [[view], [printed('a'), view]]) {
    expect((await shows(stored, messages)).status).toBe('not-compared');
  }
  const { verifier } = bench([{ source: 'x', outputs: [view] }], {
    x: [
      capture('m'),
      { ...raised('NameError', 'k'), caught: true },
      capture(''),
      view
    ]
  });
  expect((await verifier.run())[0]).toMatchObject({
    status: 'error',
    failure: { ename: 'NameError' }
  });
});

test("an abbreviated frame is not confirmed without the user's kernel", async () => {
  const frame = [value('0 1\n.. ..\n99 1\n\n[100 rows x 1 columns]')];
  expect(await shows(frame, frame)).toMatchObject({
    status: 'not-compared',
    gap: 'abbreviated'
  });
});

describe('consent', () => {
  const post = { effect: { kind: 'connect', target: 'db:5432' }, runs: [[]] };

  test('is asked for when an effect is stopped, and holds until the code changes', async () => {
    const { verifier, cells } = bench(['a', 'post', 'b'], { post });
    const ask = jest.fn().mockResolvedValueOnce(false).mockResolvedValue(true);
    expect(statuses(await verifier.run(ask))).toEqual([
      'same',
      'not-run',
      'not-run'
    ]);
    expect(ask.mock.calls[0][0]).toMatchObject({
      target: 'db:5432',
      cell: { position: 2 }
    });
    expect(isOk(await verifier.run(ask))).toBe(true);
    await verifier.run(ask);
    expect(ask).toHaveBeenCalledTimes(2);
    cells[2].source = 'c';
    await verifier.run(ask);
    expect(ask).toHaveBeenCalledTimes(3);
  });

  test('comes before any code in a kernel that cannot be confined', async () => {
    const { verifier, subject, kernels } = bench(['a']);
    subject.confines = undefined;
    expect(statuses(await verifier.run(async () => false))).toEqual([
      'not-run'
    ]);
    expect(kernels).toEqual({ started: 1, gone: 1, ran: [] });
    expect(statuses(await verifier.run(async () => true))).toEqual(['same']);
  });

  test('is asked for when the system refuses a library, but not for an old refusal', async () => {
    const refusal = [printed('a.csv: Permission denied')];
    const { verifier } = bench([{ source: 'copy', outputs: refusal }, 'copy'], {
      copy: refusal
    });
    const ask = jest.fn(async () => false);
    await verifier.run(ask);
    expect(ask.mock.calls).toMatchObject([
      [{ kind: 'native', cell: { position: 2 } }]
    ]);
  });

  test('is never asked for by an automatic run, which becomes an offer', async () => {
    const { verifier } = bench(['post'], { post });
    await verifier.run();
    expect(verifier).toMatchObject({
      offered: true,
      results: undefined,
      current: false
    });
  });
});

it('does not verify a notebook whose Markdown has stale figures', async () => {
  const { verifier, subject } = bench(['a']);
  const figures = [{ stated: '172', now: '140', cellId: 'c1' }];
  subject.staleText = async () => [
    { id: 'c2', position: 2, source: 'n = 172', figures }
  ];
  const results = await verifier.run();
  expect(results).toMatchObject([
    { status: 'same' },
    { status: 'stale', figures }
  ]);
  expect(isOk(results)).toBe(false);
});
