import { LARGE_PNG, LONG_SIDE } from '../notebook/image-limits';
import type { Image } from '../notebook/output';

interface Bitmap {
  width: number;
  height: number;
  /** RGBA. */
  data: Uint8ClampedArray;
}

/** An image's pixels, on white and within the size limit. Without a browser, only PNG and JPEG decode. */
export async function draw(image: Image): Promise<Bitmap> {
  return fitted(await decode(image));
}

/** The image as a PNG or JPEG within the size limit. Rejects one that does not decode. */
export async function fitImage(image: Image): Promise<Image> {
  const { width, height, data } = await draw(image);
  const pixels = Buffer.from(data.buffer);
  if (image.mimeType === 'image/png') {
    const { PNG } = await import('pngjs');
    const png = Object.assign(new PNG(), { width, height, data: pixels });
    const base64 = PNG.sync.write(png).toString('base64');
    if (base64.length <= LARGE_PNG) {
      return { mimeType: 'image/png', base64 };
    }
  }
  const { encode } = await import('jpeg-js');
  const jpeg = encode({ width, height, data: pixels }, 85);
  return { mimeType: 'image/jpeg', base64: jpeg.data.toString('base64') };
}

async function decode({ mimeType, base64 }: Image): Promise<Bitmap> {
  if (mimeType !== 'image/png' && mimeType !== 'image/jpeg') {
    throw new Error(`Only a browser can draw ${mimeType}.`);
  }
  const bytes = Buffer.from(base64, 'base64');
  try {
    const { width, height, data } =
      mimeType === 'image/png'
        ? (await import('pngjs')).PNG.sync.read(bytes)
        : (await import('jpeg-js')).decode(bytes);
    return { width, height, data: new Uint8ClampedArray(data) };
  } catch {
    throw new Error(`The data is not a valid ${mimeType} image.`);
  }
}

/** Each new pixel is the mean of those that it covers. Transparency becomes white, as in the page. */
function fitted(source: Bitmap): Bitmap {
  const scale = Math.min(1, LONG_SIDE / Math.max(source.width, source.height));
  const width = Math.max(1, Math.round(source.width * scale));
  const height = Math.max(1, Math.round(source.height * scale));
  // In each pixel's fourth place, the number of pixels that it covers.
  const sums = new Float32Array(width * height * 4);
  for (let y = 0, from = 0; y < source.height; y++) {
    const row = Math.floor((y * height) / source.height) * width;
    for (let x = 0; x < source.width; x++, from += 4) {
      const to = (row + Math.floor((x * width) / source.width)) * 4;
      const opacity = (source.data[from + 3] ?? 0) / 255;
      for (let channel = 0; channel < 3; channel++) {
        const shade =
          255 - (255 - (source.data[from + channel] ?? 0)) * opacity;
        sums[to + channel] = (sums[to + channel] ?? 0) + shade;
      }
      sums[to + 3] = (sums[to + 3] ?? 0) + 1;
    }
  }
  const data = new Uint8ClampedArray(sums.length).map((_, at) =>
    at % 4 === 3 ? 255 : (sums[at] ?? 0) / (sums[at | 3] ?? 1)
  );
  return { width, height, data };
}
