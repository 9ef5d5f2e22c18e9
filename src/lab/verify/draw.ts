import { Image } from '../../notebook/output';
import { Pixels } from '../../verify/pixels';
import { fitImage } from '../images';

/** An image's pixels, on white and within the size limit. */
export async function draw(image: Image): Promise<Pixels> {
  const { base64 } = await fitImage(image);
  const bytes = Uint8Array.from(atob(base64), byte => byte.charCodeAt(0));
  const bitmap = await createImageBitmap(new Blob([bytes]));
  const { width, height } = bitmap;
  const context = new OffscreenCanvas(width, height).getContext('2d');
  if (!context) {
    throw new Error('This browser cannot draw images.');
  }
  context.drawImage(bitmap, 0, 0);
  bitmap.close();
  return context.getImageData(0, 0, width, height);
}
