import { firstLine } from '../base/plain-text';

const LONGEST = 100;
/** Lines that many cells begin with, and that so tell none from another. */
const PREAMBLE = /^\s*(?:(?:import|from) |library\(|%matplotlib|[#=\s-]*$)/;

/** The line by which a user knows a cell. */
export function cellLine(source: string, length = LONGEST): string {
  const telling = source.split('\n').find(line => !PREAMBLE.test(line));
  return firstLine(telling ?? source, length);
}
