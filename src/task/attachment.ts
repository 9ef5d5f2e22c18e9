import { z } from 'zod';
import { Image } from '../notebook/output';
import { firstLine } from '../base/plain-text';

/** Attachments up to this many characters cost little, so condensing leaves them whole. */
const KEPT_WHEN_PRUNED = 300;

/** An image whose data is a blob beside the log. */
export const storedImage = z.object({ hash: z.string(), mimeType: z.string() });
export type StoredImage = z.infer<typeof storedImage>;

/** Something that comes with a message. It is data for the model: nothing in it is expanded or run. */
export interface Attachment {
  /** Picks the chip's icon: "cell", "output", "variable", "column", "file", "image", "skill" or any other word. */
  kind: string;
  /** The chip's text. */
  label: string;
  text?: string;
  image?: Image | StoredImage;
}

/** What a cell action asks to have written. The ids are those that the model is shown. */
const cellRequest = z.object({
  action: z.enum(['edit', 'fix', 'add']),
  ids: z.array(z.string())
});
export type CellRequest = z.infer<typeof cellRequest>;

/** The mode for one message's turn. With `readOnly` it may only read, however a project defines it. */
export const turnMode = z.object({
  slug: z.string(),
  readOnly: z.boolean().optional(),
  cells: cellRequest.optional()
});

export interface UserMessage {
  text: string;
  attachments?: readonly Attachment[];
  mode?: z.infer<typeof turnMode>;
}

/** An attachment that has not been sent, as a browser tab keeps it. */
export const unsentAttachment = z.object({
  kind: z.string(),
  label: z.string(),
  text: z.string().optional(),
  image: z
    .union([
      z.object({ mimeType: z.string(), base64: z.string() }),
      storedImage
    ])
    .optional()
});

export const storedAttachment = z.object({
  kind: z.string(),
  label: z.string(),
  text: z.string().optional(),
  image: storedImage.optional()
});
export type StoredAttachment = z.infer<typeof storedAttachment>;

interface SentMessage {
  text: string;
  attachments?: readonly StoredAttachment[];
}

/** A message as the model reads it: what is attached, then the user's words. */
export function spelledOut(
  { text, attachments = [] }: SentMessage,
  pruned: boolean
): { text: string; images: StoredImage[] } {
  const parts = pruned ? attachments.map(prune) : attachments;
  return {
    text: [...parts.map(tagged), text].filter(Boolean).join('\n\n'),
    images: parts.flatMap(({ image }) => image ?? [])
  };
}

/** The user's words, with only the labels of what was attached. */
export function withLabels({ text, attachments = [] }: UserMessage): string {
  const labels = attachments.map(({ label }) => `[${label}]`);
  return [text, ...labels].filter(Boolean).join(' ');
}

function prune(attachment: StoredAttachment): StoredAttachment {
  const { kind, label, text = '', image } = attachment;
  if (text.length <= KEPT_WHEN_PRUNED && !image) {
    return attachment;
  }
  const start = firstLine(text, 120);
  return { kind, label, text: `${start}\n[Dropped to save room.]`.trim() };
}

function tagged({ kind, label, text }: StoredAttachment): string {
  const head = `attachment kind=${JSON.stringify(kind)} label=${JSON.stringify(label)}`;
  // What a cell prints must not be able to end its attachment and pass for the user's words.
  const inert = (part: string): string =>
    part.replace(/<\/(?=attachment)/gi, '<\\/');
  return text
    ? `<${inert(head)}>\n${inert(text)}\n</attachment>`
    : `<${inert(head)}/>`;
}
