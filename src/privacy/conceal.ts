import { terminalText } from '../base/plain-text';
import { Cell } from '../notebook/cell';
import { Output } from '../notebook/output';
import { PrivateCode } from './private-code';
import { Privacy } from './private-data';
import { PRIVATE_SOURCE } from './stand-ins';

const NOTES = {
  private:
    '[The output is shown to the user only, because the cell is private.]',
  derived:
    '[The output is shown to the user only, because it is computed from private data. They can share it with "Share Results with Sidecell" in the menu of a cell.]'
};

/** Cells as the model may know them. */
export function conceal(
  cells: readonly Cell[],
  privacy: Privacy,
  code: PrivateCode
): Cell[] {
  return cells.map(cell => {
    const isHidden = privacy.hidesOutputsOf(cell.id);
    return {
      ...cell,
      failed: cell.failed,
      derived: isHidden && !cell.private,
      toJSON: () => cell.toJSON(),
      outputs: () =>
        isHidden
          ? withheld(cell.outputs(), cell.private ? 'private' : 'derived', code)
          : code.removeFrom(cell.outputs()),
      ...(cell.private && {
        source: PRIVATE_SOURCE,
        editable: false,
        deletable: false
      })
    };
  });
}

/** That there is output. Of public code, also the type of an error and where it arose. */
export function withheld(
  outputs: Output[],
  reason: keyof typeof NOTES,
  code: PrivateCode
): Output[] {
  if (outputs.length === 0) {
    return [];
  }
  const errors = code
    .removeFrom(outputs.filter(it => it.output_type === 'error'))
    .flatMap(it =>
      reason === 'derived' && it.output_type === 'error' ? it : []
    )
    .map(error => ({
      ...error,
      evalue: '(private)',
      traceback: error.traceback.filter(isCellFrame)
    }));
  return [
    { output_type: 'stream', name: 'stdout', text: NOTES[reason] },
    ...errors
  ];
}

/** Its lines are a cell's source. The line above them can hold the values of a function's arguments. */
function isCellFrame(frame: string): boolean {
  return /^\s*(?:Cell|Input) In ?\[\d+\], (?:line \d+|in <cell line: \d+>\(\))\n/.test(
    terminalText(frame)
  );
}
