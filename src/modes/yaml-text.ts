import { Document, LineCounter, parseDocument, YAMLError } from 'yaml';
import { messageOf } from '../base/errors';
import { Fault } from './source';

export interface Yaml {
  document: Document;
  /** Undefined if there are faults. */
  value: unknown;
  faults: Fault[];
  lineAt(offset: number): number;
}

/** Parses YAML or JSON. `firstLine` is the text's line in its file. */
export function readYaml(text: string, firstLine = 1): Yaml {
  const lineCounter = new LineCounter();
  // Text pasted from a web page often has no-break spaces where YAML needs plain ones.
  const plain = text
    .replace(/^\ufeff/, '')
    .replace(/(?<=^|[:,-])[ \u00a0]+/gm, gap => ' '.repeat(gap.length));
  const document = parseDocument(plain, {
    lineCounter,
    merge: true,
    prettyErrors: false
  });
  const lineAt = (offset: number): number =>
    lineCounter.linePos(offset).line + firstLine - 1;
  const faultOf = ({ pos, message }: YAMLError): Fault => ({
    line: lineAt(pos[0]),
    reason: message
  });
  // Later errors are mostly consequences of the first.
  const faults = document.errors.slice(0, 1).map(faultOf);
  try {
    const value: unknown = faults.length ? undefined : document.toJS();
    return { document, value, faults, lineAt };
  } catch (error) {
    const fault = { line: firstLine, reason: messageOf(error) };
    return { document, value: undefined, faults: [fault], lineAt };
  }
}
