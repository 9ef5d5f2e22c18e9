import { Drawing, Output } from '../../notebook/output';
import { isChart } from '.';

/** Why the page has not drawn a chart. No notebook stores this. */
export const DRAWING_FAULT = 'text/vnd.sidecell.fault';

/** What can look at a cell's charts. Without a page, nothing can. */
interface Viewer {
  drawings?(cellId: string, patienceMs: number): Promise<Drawing[]>;
}

/** A cell's outputs, in which each chart has its picture, or the reason why it has none. */
export async function drawnOutputs(
  viewer: Viewer,
  source: { id: string; outputs(): Output[] },
  patienceMs = 0
): Promise<Output[]> {
  const showsChart = (output: Output): boolean =>
    'data' in output && isChart(output.data);
  const outputs = source.outputs();
  // Outputs that are withheld have no chart, so no picture of them is taken.
  if (!viewer.drawings || !outputs.some(showsChart)) {
    return outputs;
  }
  const drawings = await viewer.drawings(source.id, patienceMs);
  return source.outputs().map(output => {
    const drawing = showsChart(output) ? drawings.shift() : undefined;
    if (!drawing || !('data' in output)) {
      return output;
    }
    const found =
      'fault' in drawing
        ? { [DRAWING_FAULT]: drawing.fault }
        : { [drawing.mimeType]: drawing.base64 };
    return { ...output, data: { ...output.data, ...found } };
  });
}
