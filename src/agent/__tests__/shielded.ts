import { Shield } from '../../privacy/shield';
import { toyParser } from '../../staleness/__tests__/toy-names';
import { Runs } from '../../staleness/runs';
import { MemoryWorkspace } from '../../workspace/__tests__/memory';
import { setUp } from './bench';

const shields = [];

afterEach(() => shields.splice(0).forEach(shield => shield.dispose()));

/** Stands for the browser's storage and the notebook's metadata. */
export class MemoryRecords {
  browser;
  metadata;

  read() {
    return structuredClone([this.browser, this.metadata].filter(Boolean));
  }

  write(whole, leftOver) {
    [this.browser, this.metadata] = [whole, leftOver];
  }
}

/** A task on a notebook in memory that is shielded as a live one is. */
export function shielded(
  cells,
  {
    parse = toyParser,
    files = {},
    records = new MemoryRecords(),
    kernelId = 'first'
  } = {}
) {
  const workspace = new MemoryWorkspace(cells, { files });
  const { own, kernel } = workspace;
  const shield = new Shield({
    kernel,
    runs: new Runs(),
    parse,
    store: records,
    kernelId: () => kernelId,
    cells: () => own.cells()
  });
  shields.push(shield);
  const notebook = Object.create(own, {
    kernel: { value: shield.kernel },
    cells: { value: () => shield.cells() },
    dataflow: { value: () => shield.dataflow() },
    shield: { value: (id, outputs) => shield.outputs(id, outputs) },
    write: { value: change => own.write(change) },
    runCell: {
      value(id) {
        shield.data.noteRun(own.cell(id).source, id);
        return shield.run(id, own.runCell(id));
      }
    }
  });
  workspace.notebook = () => shield.refresh().then(() => notebook);
  kernel.variables = { pay: 'int 4711', rate: 'int 2' };
  const bench = setUp({ workspace });
  return Object.assign(bench, {
    shield,
    /** Makes each call in a turn of its own, and gives the results' texts. */
    async calls(...calls) {
      for (const one of calls) {
        bench.model.script(one, 'Done.');
        await bench.ask('Go');
      }
      return bench
        .results()
        .map(result => result.text)
        .slice(-calls.length);
    },
    sent: () => JSON.stringify(bench.model.requests.map(it => it.messages))
  });
}
