/** The longest side of an image that a model is sent, in pixels. */
export const LONG_SIDE = 1568;
/** In characters of base64. A PNG larger than this is a photograph, which JPEG stores better. */
export const LARGE_PNG = 1_500_000;
