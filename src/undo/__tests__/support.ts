import { printed } from '../../workspace/__tests__/memory';
import { setUp } from '../../agent/__tests__/bench';

export const unasked = warnings => {
  throw new Error(`The user was asked: ${JSON.stringify(warnings)}`);
};

/** A user who consents, and keeps what they were asked in `warnings`. */
export function consenting({ overwrite = false } = {}) {
  const confirm = async warnings => {
    confirm.warnings = warnings;
    const keys = warnings.conflicts.map(({ key }) => key);
    return { overwrite: overwrite ? keys : [] };
  };
  confirm.warnings = undefined;
  return confirm;
}

export const wholeCells = notebook =>
  structuredClone(notebook.cells().map(cell => cell.toJSON()));

export const ranCell = (source, count) => ({
  source,
  executionCount: count,
  outputs: [printed(`output of ${source}`)],
  metadata: { tags: [`tag ${count}`] }
});

/** Stands in for `kernel/undo`, whose own tests use real data. Code like `a = 1` sets a variable. */
function recordSteps(kernel) {
  const steps = new Map();
  let before;
  const record = (step, old) => {
    const all = Object.keys({ ...old, ...kernel.variables });
    const names = all.filter(name => old[name] !== kernel.variables[name]);
    const { process } = kernel;
    steps.set(step, { names, process, old, now: { ...kernel.variables } });
    return names;
  };
  const plan = (ids, overwrite = []) => {
    const known = ids.filter(id => steps.get(id)?.process === kernel.process);
    const values = { ...kernel.variables };
    const conflicts = new Map();
    const touched = new Set<string>();
    for (const { names, old, now } of known
      .map(id => steps.get(id))
      .reverse()) {
      for (const name of names) {
        if (values[name] === now[name] || overwrite.includes(name)) {
          values[name] = old[name];
          touched.add(name);
        } else {
          const [mine, before] = [values[name] ?? null, old[name] ?? null];
          conflicts.set(name, { name, cause: 'rebound', now: mine, before });
        }
      }
    }
    return {
      values,
      process: kernel.process,
      restored: [...touched].filter(name => values[name] !== undefined),
      removed: [...touched].filter(name => values[name] === undefined),
      conflicts: [...conflicts.values()],
      lost: [],
      unknown: ids.filter(id => !known.includes(id))
    };
  };
  kernel.outputsOf = code => {
    const [, name, value] = /^(\w+) = (\w+)$/.exec(code) ?? [];
    Object.assign(kernel.variables, name && { [name]: value });
    return [printed(`ran ${code}`)];
  };
  Object.assign(kernel.helpers, {
    'undo.begin'() {
      before = { ...kernel.variables };
      return { process: kernel.process };
    },
    'undo.end': ({ step }) => ({
      recorded: true,
      names: record(step, before),
      data: [],
      more: 0,
      variables: kernel.helpers['variables.summarize']()
    }),
    'undo.plan': ({ steps }) => plan(steps),
    'undo.undo'({ steps, step, overwrite }) {
      const old = kernel.variables;
      const outcome = plan(steps, overwrite);
      kernel.variables = JSON.parse(JSON.stringify(outcome.values));
      kernel.activity++;
      record(step, old);
      return outcome;
    }
  });
}

export async function setUpUndo(options = {}) {
  const bench = setUp(options);
  recordSteps(bench.kernel);
  const conversation = await bench.open();
  return {
    ...bench,
    conversation,
    undo: conversation.undo,
    /** One turn, with a reply for each call. */
    async turn(...calls) {
      bench.model.script(...calls, 'Done.');
      expect((await bench.ask('Go on.')).status).toBe('done');
    }
  };
}
