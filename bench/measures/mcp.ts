import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { expect } from '@playwright/test';
import { commandLine } from '../../ui-tests/harness/command';
import { CellSpec, notebookOf } from '../../ui-tests/harness/notebook';
import { sidecell } from '../harness/contenders';
import { Lab } from '../harness/lab';
import { count, median, ms, repeat, Row, timed } from '../harness/row';

const RUNS = 9;
const SIZES = [20, 2000];
const NOTEBOOK = 'notebook.ipynb';

/** A tool, its arguments, and a part of its result. */
type Call = [name: string, args: Record<string, unknown>, expected: string];

const CALLS = {
  read: ['read_notebook', {}, 'x0 = '],
  run: ['execute_cell', { code: '4700 + 11' }, '4711'],
  preview: ['read_dataframe', { path: 'sales.csv' }, 'read_csv'],
  search: ['search_files', { pattern: 'x19 = ' }, NOTEBOOK]
} satisfies Record<string, Call>;

function cellsOf(size: number): CellSpec[] {
  return Array.from({ length: size }, (_, at) => ({
    source: `x${at} = list(range(${at}, ${at + 100}))\nprint(x${at})`,
    execution_count: at + 1,
    outputs: [
      {
        output_type: 'stream',
        name: 'stdout',
        text: `[${Array.from({ length: 100 }, (_, n) => at + n).join(', ')}]\n`
      }
    ]
  }));
}

function sales(): string {
  const rows = Array.from(
    { length: 40_000 },
    (_, at) => `${at},2024-01-${10 + (at % 20)},shop ${at % 7},${at % 90}.5`
  );
  return ['order,day,shop,price', ...rows].join('\n');
}

/** Starts `sidecell mcp` as an outside agent does, and times its calls. */
async function timeCalls({ server }: Lab, measure: string): Promise<Row> {
  const client = new Client({ name: 'Benchmark', version: '1' });
  const call = async ([name, args, expected]: Call): Promise<void> => {
    const result = await client.callTool({ name, arguments: args });
    expect(result).toMatchObject({
      isError: false,
      content: [{ text: expect.stringContaining(expected) }]
    });
  };
  server.write('sales.csv', sales());
  const args = ['mcp', '--notebook', NOTEBOOK, '--approve', 'edit,execute'];
  try {
    const first = await timed(async () => {
      await client.connect(new StdioClientTransport(commandLine(server, args)));
      await call(CALLS.read);
    });
    const figures = [`start ${ms(first)}`];
    for (const [label, each] of Object.entries(CALLS)) {
      const times = await repeat(RUNS, () => timed(() => call(each)));
      figures.push(`${label} ${ms(median(times))}`);
    }
    return { measure, sidecell: figures.join(', ') };
  } finally {
    await client.close();
  }
}

export async function mcp(lab: Lab): Promise<Row[]> {
  const rows: Row[] = [];
  for (const size of SIZES) {
    const name = `MCP calls at ${count(size)} cells`;
    const closed = await lab.withTab(sidecell, () => {
      lab.server.write(NOTEBOOK, notebookOf(cellsOf(size)));
      return timeCalls(lab, `${name}, closed`);
    });
    const open = await lab.visit(sidecell, async visit => {
      await visit.open(cellsOf(size), NOTEBOOK);
      // JupyterLab builds the editors of all cells in its idle time.
      await visit.page.waitForFunction(
        ({ content }) => content.widgets.every(cell => !cell.isPlaceholder()),
        visit.notebook,
        { polling: 500 }
      );
      await visit.settle();
      return timeCalls(lab, `${name}, open in a page`);
    });
    rows.push(closed, open);
  }
  return rows;
}
