import { Verifier } from '../verifier';

export const png = base64 => ({
  output_type: 'display_data',
  data: {
    'image/png': base64,
    'text/plain': '<Figure size 640x480 with 1 Axes>'
  }
});

export const value = text => ({
  output_type: 'execute_result',
  data: { 'text/plain': text }
});

/** An "image" whose data lists the grey of each pixel, as in `0,0,255`. */
export async function draw({ base64 }) {
  const greys = base64.split(',').map(Number);
  if (greys.some(Number.isNaN)) {
    throw new Error('Not an image');
  }
  const data = Uint8ClampedArray.from(
    greys.flatMap(grey => [grey, grey, grey, 255])
  );
  return { width: greys.length, data };
}

function codeCells(cells) {
  return cells.map((cell, index) => ({
    id: `c${index + 1}`,
    position: index + 1,
    tags: [],
    ...(typeof cell === 'string' ? { source: cell, outputs: [] } : cell)
  }));
}

/**
 * A verifier on a scripted kernel. `script` gives each source its messages in the form of outputs,
 * 'die', a function that is called while the cell hangs, `{ runs }` with those of each clean run in
 * turn, or `{ effect, runs }` for a cell that the guard stops.
 */
export function bench(specs, script = {}) {
  const cells = codeCells(specs);
  const kernels = { started: 0, gone: 0, ran: [] };
  let [allowed, stopped] = [[], null];
  const call = async (helper, args) => {
    allowed = args.allowed ?? allowed;
    const observed = { stopped, bound: [], unseeded: false };
    stopped = null;
    return helper === 'verify.begin' ? subject.confines : observed;
  };
  const execute = async (code, listener) => {
    kernels.ran.push(code);
    const entry = script[code] ?? [];
    const step =
      entry.runs?.[(kernels.started - 1) % entry.runs.length] ?? entry;
    const { effect } = entry;
    if (effect && !allowed.some(({ kind }) => kind === effect.kind)) {
      stopped = effect;
      return 'ok';
    }
    if (step === 'die') {
      return 'kernel-lost';
    }
    if (typeof step === 'function') {
      step();
      return new Promise(() => {});
    }
    step.forEach(({ output_type: type, ...content }) =>
      listener({ header: { msg_type: type }, content })
    );
    return step.find(it => it.output_type === 'error' && !it.caught) ?? 'ok';
  };
  const subject = {
    cells: () => structuredClone(cells),
    staleText: async () => [],
    state: () => JSON.stringify(cells),
    kernelName: () => 'python3',
    confines: true,
    callOwnKernel: async () => undefined,
    draw,
    async startKernel() {
      kernels.started++;
      return { execute, call, shutDown: async () => void kernels.gone++ };
    }
  };
  return { verifier: new Verifier(subject), subject, cells, kernels };
}
