/** Makes a notebook in memory keep its runs, as the companion does. Each cell runs until `finish`. */
export function keepingRuns(notebook) {
  const { kernel } = notebook;
  const runCell = notebook.runCell.bind(notebook);
  const pending = [];
  let kept;
  kernel.outputsOf = code =>
    code.startsWith('slow')
      ? new Promise(resolve => pending.push(resolve))
      : [];
  notebook.runCell = cellId => {
    const run = runCell(cellId);
    const record = { cellId, ended: false, label: '', join: () => keepable };
    void run.done.then(() => (record.ended = true));
    const keepable = {
      done: run.done,
      outputs: () => run.outputs(),
      interrupt: () => run.interrupt(),
      onInput() {},
      async keep(label) {
        record.label ||= label;
        kept = record;
      }
    };
    return keepable;
  };
  notebook.keptRun = async () => kept && { ...kept };
  return { finish: outputs => pending.shift()(outputs) };
}
