/** The tools that read the user's files, timed from the end of the call's reply to the next request. */
import { execFileSync } from 'node:child_process';
import { Call } from '../../../ui-tests/mock/reply';
import { PYTHON } from '../../../ui-tests/harness/server';
import { salesCsv, writeProject } from '../../harness/analysis';
import { timings } from '../../harness/cost';
import { growth } from '../../harness/growth';
import { Lab } from '../../harness/lab';
import { lastMessage } from '../../harness/requests';
import { median, Row } from '../../harness/row';
import { Visit } from '../../harness/visit';

async function stepTime(
  visit: Visit,
  call: Call,
  expected: RegExp
): Promise<number> {
  const times = await timings(async () => {
    await visit.newChat();
    const { exchanges } = await visit.say('Look', [{ calls: [call] }, {}]);
    lastMessage(exchanges, expected);
    return { wall: exchanges[1].arrived - exchanges[0].ended };
  });
  return median(times.map(it => it.wall));
}

export async function search(lab: Lab): Promise<Row[]> {
  const searching = (path: string): Call => ({
    name: 'search_files',
    args: { pattern: 'need(le|ed)', path }
  });
  const inMany = await growth(
    lab,
    { usual: 500, unit: 'files' },
    async ({ visit, size, record }) => {
      const last = writeProject(lab.server, size);
      await visit.open(['']);
      record('Searching a project', {
        wall: await stepTime(visit, searching('.'), RegExp(last))
      });
      const list = { name: 'list_files', args: {} };
      record('Listing it', { wall: await stepTime(visit, list, /batch_1\b/) });
    }
  );
  const inOne = await growth(
    lab,
    { usual: 100_000, unit: 'lines' },
    async ({ visit, size, record }) => {
      lab.server.write('sales.csv', `${salesCsv(size - 2)}needle\n`);
      await visit.open(['']);
      const found = RegExp(`${size}.*needle`);
      record('Searching one file', {
        wall: await stepTime(visit, searching('sales.csv'), found)
      });
    }
  );
  return [...inMany, ...inOne];
}

/** Makes the same table in the other formats. */
const CONVERT = `import pandas as pd
sales = pd.read_csv("sales.csv")
sales.to_parquet("sales.parquet")
sales.head(len(sales) // 20).to_excel("sales.xlsx", index=False)`;

export function previews(lab: Lab): Promise<Row[]> {
  const input = { usual: 40_000, unit: 'rows' };
  return growth(lab, input, async ({ visit, size, record }) => {
    lab.server.write('sales.csv', salesCsv(size));
    execFileSync(PYTHON, ['-c', CONVERT], { cwd: lab.server.root });
    const files = {
      'Previewing a CSV file': 'sales.csv',
      'Previewing a Parquet file': 'sales.parquet',
      'Previewing a twentieth of the rows in Excel': 'sales.xlsx'
    };
    await visit.open(['']);
    await visit.runAfresh(['import pandas']);
    for (const [feature, path] of Object.entries(files)) {
      const before = await kernelPeak(visit);
      const call = { name: 'read_dataframe', args: { path } };
      const wall = await stepTime(
        visit,
        call,
        /revenue[^]*pd\.read_|pd\.read_[^]*revenue/
      );
      record(feature, { wall, memory: (await kernelPeak(visit)) - before });
    }
  });
}

/** The most bytes that the kernel has held, on Linux. */
async function kernelPeak({ notebook }: Visit): Promise<number> {
  const peak = `__import__("resource").getrusage(0).ru_maxrss`;
  const text = await notebook.evaluate(async ({ sessionContext }, peak) => {
    const request = { code: '', silent: true, user_expressions: { peak } };
    const kernel = sessionContext.session?.kernel;
    return JSON.stringify(
      (await kernel?.requestExecute(request).done)?.content
    );
  }, peak);
  return JSON.parse(text).user_expressions.peak.data['text/plain'] * 1024;
}
