import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { expect } from '@playwright/test';
import { runCommand } from '../../ui-tests/harness/command';
import { notebookOf } from '../../ui-tests/harness/notebook';
import { call, DONE } from '../../ui-tests/harness/script';
import { PYTHON } from '../../ui-tests/harness/server';
import { Lab } from '../harness/lab';
import { median, ms, repeat, Row, timed, times } from '../harness/row';

const RUNS = 5;
const NOTEBOOKS = 50;
const CELLS = 10;

/** Both throw if the program fails. */
function sidecell({ server }: Lab, ...args: string[]): Promise<number> {
  return timed(async () =>
    expect(await runCommand(server, args)).toMatchObject({ status: 0 })
  );
}

function python({ server }: Lab, ...args: string[]): Promise<number> {
  const options = { cwd: server.root, env: server.env };
  return timed(() => promisify(execFile)(PYTHON, args, options));
}

function beside(
  measure: string,
  limit: number,
  own: number,
  peer: [string, number]
): Row {
  const ratio = own / peer[1];
  return {
    measure,
    target: { text: `≤ ${times(limit)}`, met: ratio <= limit },
    sidecell: `${ms(own)}, ${times(ratio)} ${peer[0]}'s ${ms(peer[1])}`
  };
}

export async function commandRun(lab: Lab): Promise<Row[]> {
  lab.server.write('peer.ipynb', notebookOf(['1 + 1']));
  const pairs = await repeat(RUNS, async run => {
    lab.model.script([call('execute_cell', { code: '1 + 1' }), DONE]);
    return [
      await sidecell(
        lab,
        'run',
        `${run}.ipynb`,
        'Add',
        '--approve',
        'edit,execute'
      ),
      await python(lab, '-m', 'jupyter', 'execute', '--inplace', 'peer.ipynb')
    ];
  });
  const [own, peer] = [0, 1].map(at => median(pairs.map(pair => pair[at])));
  return [
    beside('`sidecell run` with one cell', 1.5, own, [
      '`jupyter execute`',
      peer
    ])
  ];
}

export async function commandVerify(lab: Lab): Promise<Row[]> {
  const files = Array.from({ length: NOTEBOOKS }, (_, at) => `${at}.ipynb`);
  const cells = Array.from({ length: CELLS }, (_, at) => ({
    source: `x${at} = sum(range(${at + 1}))\nprint(x${at})`,
    execution_count: at + 1,
    outputs: [
      {
        output_type: 'stream',
        name: 'stdout',
        text: `${(at * (at + 1)) / 2}\n`
      }
    ]
  }));
  files.forEach(file => lab.server.write(file, notebookOf(cells)));
  const peer = await python(lab, '-m', 'pytest', '--nbval', '-q', ...files);
  return repeat(2, async run => {
    const jobs = String(run + 1);
    const own = await sidecell(lab, 'verify', '--jobs', jobs, ...files);
    return beside(
      `Verifying ${NOTEBOOKS} notebooks, \`--jobs ${jobs}\``,
      1,
      own,
      ['nbval', peer]
    );
  });
}
