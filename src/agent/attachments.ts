import { Attachment, StoredAttachment, StoredImage } from '../task/attachment';
import { untilAborted } from '../base/abort';
import { countTokens, fairShare } from '../base/budget';
import { IMAGES_PER_RESULT } from '../describe/output-text';
import { maskedText, resultBudget, storeImage } from './calls/result';
import { TurnContext } from './turn-context';

const SHARE_OF_WINDOW = 0.2;

/** The tokens that each attachment's text may take. */
export function textAllowance(
  attachments: readonly Attachment[],
  contextWindow: number
): number {
  const sizes = attachments.map(({ text = '' }) => countTokens(text));
  return Math.min(
    resultBudget(contextWindow),
    fairShare(contextWindow * SHARE_OF_WINDOW, sizes)
  );
}

/** Attachments as the log keeps them: without keys, within the budget, and with images beside the log. */
export async function storeAttachments(
  attachments: readonly Attachment[],
  turn: TurnContext
): Promise<StoredAttachment[]> {
  const { signal } = turn;
  const { connection } = await turn.callSetup();
  const tokens = textAllowance(attachments, connection.contextWindow);
  const pictured = attachments
    .filter(({ image }) => image)
    .slice(0, IMAGES_PER_RESULT);
  const stored = attachments.map(async attachment => {
    const { kind, label, text = '' } = attachment;
    const image = pictured.includes(attachment)
      ? await imageOf(attachment, turn)
      : undefined;
    const parts = [
      text && (await maskedText(text, tokens, turn)),
      attachment.image && !image && '[The image is left out.]'
    ];
    return {
      kind,
      label: await turn.host.redact(label),
      text: parts.filter(Boolean).join('\n') || undefined,
      image
    };
  });
  return untilAborted(Promise.all(stored), signal);
}

async function imageOf(
  { image }: Attachment,
  turn: TurnContext
): Promise<StoredImage | undefined> {
  return !image || 'hash' in image ? image : storeImage(image, turn);
}
