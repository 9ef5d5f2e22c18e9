import { Image } from '../../notebook/output';
import { encode, loadImage, whiteCanvas } from '../images';

/** Anything smaller is an icon of a toolbar. */
const LEAST_SIDE = 40;

type Layer = HTMLCanvasElement | HTMLImageElement | SVGSVGElement;

/** The canvases and images within some elements, as they lie on the page. Undefined while they are blank. */
export async function pictureOf(nodes: Element[]): Promise<Image | undefined> {
  const layers = nodes
    .flatMap(layersIn)
    .map(layer => ({ layer, box: layer.getBoundingClientRect() }))
    .filter(({ box }) => Math.max(box.width, box.height) >= LEAST_SIDE)
    .filter(({ box }) => box.width > 0 && box.height > 0);
  if (layers.length === 0) {
    return undefined;
  }
  const edges = (side: 'left' | 'top' | 'right' | 'bottom'): number[] =>
    layers.map(({ box }) => box[side]);
  const [left, top] = [Math.min(...edges('left')), Math.min(...edges('top'))];
  const context = whiteCanvas(
    Math.max(...edges('right')) - left,
    Math.max(...edges('bottom')) - top
  );
  const blank = encode(context.canvas, 'image/png');
  for (const { layer, box } of layers) {
    const source =
      layer instanceof SVGSVGElement ? await imageOf(layer) : layer;
    context.drawImage(source, box.x - left, box.y - top, box.width, box.height);
  }
  const picture = encode(context.canvas, 'image/png');
  return picture.base64 === blank.base64 ? undefined : picture;
}

function layersIn(element: Element): Layer[] {
  if (
    element instanceof HTMLCanvasElement ||
    element instanceof HTMLImageElement ||
    element instanceof SVGSVGElement
  ) {
    return [element];
  }
  // Bokeh draws within shadow roots.
  const children = [
    ...(element.shadowRoot?.children ?? []),
    ...element.children
  ];
  return children.flatMap(layersIn);
}

function imageOf(svg: SVGSVGElement): Promise<HTMLImageElement> {
  const text = new XMLSerializer().serializeToString(svg);
  return loadImage(`data:image/svg+xml,${encodeURIComponent(text)}`);
}
