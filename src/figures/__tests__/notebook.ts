import { MemoryCell, printed } from '../../workspace/__tests__/memory';
import { FigureTracker } from '../tracker';

/** A notebook under a tracker. A string is a Markdown cell, and `[code, output]` a code cell. */
export function tracked(specs) {
  const cells = specs.map(
    (spec, index) =>
      new MemoryCell({
        id: `c${index}`,
        ...(typeof spec === 'string'
          ? { type: 'markdown', source: spec }
          : Array.isArray(spec)
            ? { source: spec[0], outputs: [printed(spec[1])] }
            : spec)
      })
  );
  const store = (id, record) =>
    cells.find(cell => cell.id === id).setRecord(record);
  let tracker = new FigureTracker(store);
  const check = () => tracker.check(cells);
  const stale = () =>
    check().flatMap(({ figures }) =>
      figures.map(({ stated, now }) => `${stated} → ${now ?? 'gone'}`)
    );
  check();
  return {
    cells,
    check,
    stale,
    print(index, text) {
      cells[index].stored = text ? [printed(text)] : [];
      return stale();
    },
    reload() {
      tracker = new FigureTracker(store);
      return stale();
    }
  };
}
