import { CodeCell } from '@jupyterlab/cells';
import { isChart } from '../../describe/charts';
import { Drawing } from '../../notebook/output';
import { pictureOf } from './picture';

const POLL_MS = 100;
/** How long a cell may take to be scrolled into view. */
const SCROLL_MS = 500;
/** How JupyterLab and Altair begin the text that they put in place of a chart. */
const SCRIPT_ERROR = /^(Javascript Error|Error loading script)/;

/** What the page has made of each chart among a cell's outputs. */
export function drawingsOf(
  cell: CodeCell,
  patienceMs: number
): Promise<Drawing[]> {
  const { model, rendermime } = cell.outputArea;
  const outputs = Array.from({ length: model.length }, (_, at) =>
    model.get(at)
  );
  const drawings = outputs.flatMap(({ data, trusted }, at) => {
    if (!isChart(data)) {
      return [];
    }
    const type = rendermime.preferredMimeType(data, trusted ? 'any' : 'ensure');
    if (!type || type === 'text/plain') {
      const fault = trusted
        ? 'JupyterLab lacks the extension that draws it'
        : 'the output is not trusted until its cell runs again';
      return Promise.resolve({ fault });
    }
    // Bokeh's script draws into the output before its own.
    const first = /javascript|bokehjs/.test(type) ? Math.max(0, at - 1) : at;
    return whenDrawn(
      () => cell.outputArea.widgets.slice(first, at + 1).map(it => it.node),
      patienceMs
    );
  });
  // A chart with an image from another site cannot be copied.
  return Promise.all(drawings.map(it => it.catch(() => undefined)));
}

/** The libraries do not say when they are done, so this waits for a picture that holds still. */
async function whenDrawn(
  nodes: () => HTMLElement[],
  patienceMs: number
): Promise<Drawing> {
  const start = performance.now();
  for (let last: string | undefined; ;) {
    const waited = performance.now() - start;
    const fault = errorIn(nodes());
    if (fault) {
      return { fault };
    }
    const shown = nodes().filter(node => node.offsetWidth > 0);
    const picture = await pictureOf(shown);
    if (picture && (picture.base64 === last || waited >= patienceMs)) {
      return picture;
    }
    const isOnShow = shown.length > 0 && !document.hidden;
    if (waited >= (isOnShow ? patienceMs : Math.min(patienceMs, SCROLL_MS))) {
      return isOnShow
        ? {
            fault: 'its place on the page is still blank'
          }
        : undefined;
    }
    last = picture?.base64;
    await new Promise(resolve => setTimeout(resolve, POLL_MS));
  }
}

function errorIn(nodes: HTMLElement[]): string | undefined {
  return nodes
    .flatMap(node => [...node.querySelectorAll<HTMLElement>('.error, pre')])
    .map(({ innerText }) => innerText)
    .find(text => SCRIPT_ERROR.test(text))
    ?.split('\n')[0];
}
