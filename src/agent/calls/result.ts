import { StoredImage } from '../../task/attachment';
import { CellMark, Fact } from '../../task/entry';
import { findings, Findings } from '../../task/findings';
import { markOf } from '../../task/seen';
import { ToolResult } from '../../tools/tool';
import { lingering, untilAborted } from '../../base/abort';
import { cutMiddle } from '../../base/budget';
import { Change, isCellChange } from '../../notebook/change';
import { Image } from '../../notebook/output';
import { IMAGES_PER_RESULT } from '../../describe/output-text';
import { Workspace } from '../../workspace/workspace';
import { TurnContext } from '../turn-context';

export type CallEnd = Omit<
  Extract<Fact, { type: 'tool-ended' }>,
  'type' | 'callId'
>;

/** Leaves a margin for the estimate's error. */
export function resultBudget(contextWindow: number): number {
  return Math.floor(Math.min(4000, contextWindow / 4) * 0.9);
}

/** A result as the log keeps it, with its images beside the log. */
export async function endOf(
  { failed, unfinished, images = [], shown, ...result }: ToolResult,
  turn: TurnContext
): Promise<CallEnd> {
  const stored = await Promise.all(
    images
      .slice(0, IMAGES_PER_RESULT)
      .map(image => storeImage(image, turn).catch(() => undefined))
  );
  const kept = stored.filter(image => image !== undefined);
  const note =
    kept.length < stored.length
      ? '\n[An image could not be read, so you have not seen it.]'
      : '';
  return {
    ...result,
    status: unfinished ? 'unfinished' : failed ? 'error' : 'ok',
    text: result.text + note,
    images: kept.length > 0 ? kept : undefined,
    marks: shown,
    findings: result.findings && (await withoutKeys(result.findings, turn))
  };
}

/** Undefined if they cannot be checked for keys. */
function withoutKeys(
  found: Findings,
  { host }: TurnContext
): Promise<Findings | undefined> {
  return host
    .redact(JSON.stringify(found))
    .then(text => findings.parse(JSON.parse(text)))
    .catch(() => undefined);
}

/** Undefined for an image that does not decode. */
export async function storeImage(
  image: Image,
  { log, signal, workspace }: TurnContext
): Promise<StoredImage | undefined> {
  const fitted = await workspace.fitImage(image).catch(() => undefined);
  return (
    fitted && {
      hash: await untilAborted(log.putBlob(fitted.base64), signal),
      mimeType: fitted.mimeType
    }
  );
}

/** A text within a budget and without keys. */
export async function maskedText(
  text: string,
  budget: number,
  { host, signal }: TurnContext
): Promise<string> {
  // The wider first cut spares the server, and the second drops any key that the first has split.
  const masked = host.redact(cutMiddle(text, 4 * budget));
  return cutMiddle(await untilAborted(masked, lingering(signal)), budget);
}

/** The cells that changes have written, which the model therefore knows. */
export async function marksOf(
  changes: readonly Change[],
  workspace: Workspace
): Promise<CellMark[]> {
  const marks: CellMark[] = [];
  for (const { kind, cellId, notebook } of changes.filter(isCellChange)) {
    const cells = (await workspace.notebook(notebook)).cells();
    const cell = cells.find(({ id }) => id === cellId);
    if (cell && kind !== 'move') {
      marks.push(markOf(cell, notebook));
    }
  }
  return marks;
}
