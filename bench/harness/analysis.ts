/** Seeded inputs of any size, with the outputs and files that an analysis has. */
import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { JupyterServer } from '../../ui-tests/harness/server';
import { CellSpec } from '../../ui-tests/harness/notebook';
import { Visit } from './visit';

/** Stands for a plot. */
const PICTURE = readFileSync(resolve(__dirname, '../../docs/images/undo.png'));
const COLUMNS = ['units', 'price', 'margin', 'returns', 'revenue'];
const PART = 10;
const SET_UP = 'import numpy as np\nimport pandas as pd\n\nseed = 1\n';

type Spec = Exclude<CellSpec, string>;

/** Whole numbers below `limit`, the same for the same seed. */
function numbers(seed: number): (limit: number) => number {
  let state = seed * 7919 + 1;
  return limit => (state = (state * 48271) % 2147483647) % limit;
}

/** The id of a cell of `analysis`. */
export function cellId(index: number): string {
  return `c${String(index).padStart(5, '0')}`;
}

/**
 * A notebook that has been run, in parts of ten cells. Part n begins at the index 10n, with the
 * cells that define `sales_n` and print `total_n`, and the Markdown that quotes that total.
 * All frames depend on the first cell.
 */
export function analysis(length: number): Spec[] {
  return Array.from({ length: length / PART }, (_, n) => part(n))
    .flat()
    .map((cell, at) => ({
      ...cell,
      id: cellId(at),
      ...(cell.outputs && { execution_count: at + 1 })
    }));
}

/** Tags the cell that defines the third part's frame, from which most of that part computes. */
export function makePrivate({ notebook }: Visit): Promise<void> {
  return notebook.evaluate(
    ({ content }, index) =>
      content.widgets[index].model.setMetadata('tags', ['sidecell-private']),
    2 * PART
  );
}

function part(n: number): Spec[] {
  const next = numbers(n);
  const sales = `sales_${n}`;
  const total = `${1000 + next(9000)}.${11 + next(9)}`;
  const printed = (text: string): object[] => [
    { output_type: 'stream', name: 'stdout', text }
  ];
  return [
    {
      source: `${n === 0 ? SET_UP : ''}values = np.random.default_rng(seed + ${n}).gamma(2, 90, (200, 5))\n${sales} = pd.DataFrame(values, columns=${JSON.stringify(COLUMNS)})`,
      outputs: []
    },
    {
      source: `total_${n} = ${total}\nprint("Total revenue:", total_${n})`,
      outputs: printed(`Total revenue: ${total}\n`)
    },
    {
      cell_type: 'markdown',
      source: `The total revenue of this branch was ${total}, which is ${next(90)}.5% over its plan.`
    },
    { source: `${sales}.head(10)`, outputs: [table(10, next)] },
    {
      source: `net_${n} = ${sales}.revenue - ${sales}.returns\nprint(net_${n}.head())`,
      outputs: printed(`${table(5, next).data['text/plain']}\n`)
    },
    { source: `${sales}.describe()`, outputs: [table(8, next)] },
    { cell_type: 'markdown', source: '### The largest sales' },
    {
      source: `top_${n} = ${sales}.nlargest(5, "revenue")\ntop_${n}`,
      outputs: [table(5, next)]
    },
    { source: `(${sales} / total_${n}).tail()`, outputs: [table(5, next)] },
    n % 5 === 0
      ? { source: `${sales}.plot.scatter("units", "price");`, outputs: [plot] }
      : { source: `${sales}.corr()`, outputs: [table(5, next)] }
  ];
}

const plot = {
  output_type: 'display_data',
  metadata: {},
  data: {
    'image/png': PICTURE.toString('base64'),
    'text/plain': '<Figure size 640x480 with 1 Axes>'
  }
};

/** As pandas shows one. */
function table(length: number, next: (limit: number) => number) {
  const rows = [
    ['', ...COLUMNS],
    ...Array.from({ length }, (_, at) => [
      String(at),
      ...COLUMNS.map(() => (next(5e8) / 1e6).toFixed(6))
    ])
  ];
  const html = rows.map(row => `<tr><td>${row.join('</td><td>')}</td></tr>`);
  const lines = rows.map(row => row.map(it => it.padStart(12)).join(''));
  return {
    output_type: 'execute_result',
    execution_count: 1,
    metadata: {},
    data: {
      'text/html': `<table class="dataframe">\n${html.join('\n')}\n</table>`,
      'text/plain': lines.join('\n')
    }
  };
}

/** A CSV file of about 50 bytes a row. */
export function salesCsv(rows: number, seed = 0): string {
  const next = numbers(seed);
  const regions = ['north', 'south', 'east', 'west'];
  const row = (): string =>
    [
      `2024-0${1 + next(9)}-${10 + next(19)}`,
      regions[next(4)],
      ...COLUMNS.map(() => next(1e5) / 100)
    ].join();
  const lines = Array.from({ length: rows }, row);
  return `day,region,${COLUMNS.join()}\n${lines.join('\n')}\n`;
}

/** Scripts and tables of 100 lines, 50 to a folder. Gives the path of the last, which alone has the word "needle". */
export function writeProject(server: JupyterServer, files: number): string {
  const script = analysis(50)
    .map(cell => cell.source)
    .join('\n');
  let path = '';
  for (let at = 1; at <= files; at++) {
    const folder = `work/batch_${Math.ceil(at / 50)}`;
    path = at % 2 ? `${folder}/day_${at}.csv` : `${folder}/step_${at}.py`;
    server.write(path, at % 2 ? salesCsv(100, at) : script);
  }
  server.write(path, `${script}\nneedle = 1\n`);
  return path;
}
