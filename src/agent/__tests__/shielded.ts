import { toyParser } from '../../staleness/__tests__/toy-names';
import { MemoryWorkspace } from '../../workspace/__tests__/memory';
import { setUp } from './bench';

/** A task on a notebook in memory whose cells are parsed, and whose kernel is shielded too. */
export function shielded(cells, { parse = toyParser, ...options } = {}) {
  const workspace = new MemoryWorkspace(cells, { parse, ...options });
  const { own, kernel } = workspace;
  const shield = own.guard;
  const notebook = Object.create(own, {
    kernel: { value: shield.kernel },
    write: { value: change => own.write(change) },
    runCell: { value: id => own.runCell(id) }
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
