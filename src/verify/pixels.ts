import { Image } from '../notebook/output';

/** Of 255. Antialiasing and compression move a colour by less. */
const SHADE = 16;
/** Fewer than the smallest marker of a plot covers. */
const STRAY_PIXELS = 4;

/** RGBA, as in a canvas's `ImageData`. */
export interface Pixels {
  width: number;
  data: Uint8ClampedArray;
}

/** Draws an image. Rejects one that does not decode. */
export type Draw = (image: Image) => Promise<Pixels>;

/** Compares what is seen, since files of the same plot differ in dates, ids and version numbers. */
export async function sameImage(
  a: Image,
  b: Image,
  draw: Draw
): Promise<boolean> {
  return (
    a.base64.replace(/\s/g, '') === b.base64.replace(/\s/g, '') ||
    Promise.all([draw(a), draw(b)]).then(
      pixels => samePixels(...pixels),
      () => false
    )
  );
}

function samePixels(a: Pixels, b: Pixels): boolean {
  if (a.width !== b.width || a.data.length !== b.data.length) {
    return false;
  }
  const differs = (at: number): boolean =>
    Math.abs((a.data[at] ?? 0) - (b.data[at] ?? 0)) > SHADE;
  let strays = 0;
  for (let at = 0; at < a.data.length && strays <= STRAY_PIXELS; at += 4) {
    strays += Number(differs(at) || differs(at + 1) || differs(at + 2));
  }
  return strays <= STRAY_PIXELS;
}
