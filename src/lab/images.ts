import { LARGE_PNG, LONG_SIDE } from '../notebook/image-limits';
import { Image } from '../notebook/output';

/** The image as a PNG or JPEG within the size limit. Rejects one that does not decode. */
export async function fitImage(image: Image): Promise<Image> {
  const canvas = draw(
    await loadImage(`data:${image.mimeType};base64,${image.base64}`),
    // Small print in a vector image gets legible at twice its size.
    image.mimeType === 'image/svg+xml' ? 2 : 1
  );
  const fitted = encode(
    canvas,
    image.mimeType === 'image/jpeg' ? 'image/jpeg' : 'image/png'
  );
  return fitted.base64.length > LARGE_PNG
    ? encode(canvas, 'image/jpeg')
    : fitted;
}

/** As the source of an `img`, an SVG can neither run scripts nor load anything. */
export async function loadImage(url: string): Promise<HTMLImageElement> {
  const element = document.createElement('img');
  // Unlike `decode()`, these events also come while the browser tab is hidden.
  await new Promise((resolve, reject) => {
    element.onload = resolve;
    element.onerror = () => reject(new Error('The data is not a valid image.'));
    element.src = url;
  });
  return element;
}

function draw(image: HTMLImageElement, zoom: number): HTMLCanvasElement {
  const { naturalWidth: width, naturalHeight: height } = image;
  const scale = Math.min(zoom, LONG_SIDE / Math.max(width, height));
  const context = whiteCanvas(width * scale, height * scale);
  const { canvas } = context;
  context.imageSmoothingQuality = 'high';
  context.drawImage(image, 0, 0, canvas.width, canvas.height);
  return canvas;
}

export function whiteCanvas(
  width: number,
  height: number
): CanvasRenderingContext2D {
  const canvas = document.createElement('canvas');
  canvas.width = Math.max(1, Math.round(width));
  canvas.height = Math.max(1, Math.round(height));
  const context = canvas.getContext('2d');
  if (!context) {
    throw new Error('This browser cannot draw images.');
  }
  // Some providers turn transparency into black, which hides a plot's axes.
  context.fillStyle = 'white';
  context.fillRect(0, 0, canvas.width, canvas.height);
  return context;
}

export function encode(canvas: HTMLCanvasElement, mimeType: string): Image {
  const url = canvas.toDataURL(mimeType, 0.85);
  return { mimeType, base64: url.slice(url.indexOf(',') + 1) };
}
