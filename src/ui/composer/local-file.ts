import { fitImage } from '../../lab/images';
import { Attachment } from '../../task/attachment';
import { sizeText } from '../../tools/file-paths';
import { notebookAsText } from '../../tools/read/stored-notebook';
import { fitting } from '../../base/budget';
import { isNotebook, withUnixLineEnds } from '../../workspace/files';
import { Translation } from '../../base/translation';

const LARGEST = 20 * 1024 * 1024;
const TEXT = { bytes: 128 * 1024, tokens: 3000 };

/** Reads a file from the user's own machine. Rejects with the reason if a model cannot use it. */
export async function attachmentOf(
  file: File,
  trans: Translation
): Promise<Attachment> {
  const { name: label, type: mimeType, size } = file;
  const isImage = mimeType.startsWith('image/');
  if ((isImage || isNotebook(label)) && size > LARGEST) {
    throw new Error(trans.__('It is larger than %1.', sizeText(LARGEST)));
  }
  if (isImage) {
    const image = await fitImage({ mimeType, base64: await base64Of(file) });
    return { kind: 'image', label, image };
  }
  const text = isNotebook(label)
    ? notebookAsText(label, await file.text())
    : withUnixLineEnds(await file.slice(0, TEXT.bytes).text());
  if (text.includes('\0') || text.startsWith('%PDF-')) {
    throw new Error(
      trans.__(
        'It is neither text nor an image. Upload it in the file browser and attach it from there, so that code can open it.'
      )
    );
  }
  const start = fitting(text, TEXT.tokens);
  const part = start.length < text.length ? 'The start of a file' : 'A file';
  const note = `[${part} of ${sizeText(size)} from the user's machine. Code cannot open it unless they upload it.]`;
  return { kind: 'file', label, text: `${note}\n${start}` };
}

function base64Of(file: File): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () =>
      resolve((reader.result as string).replace(/^[^,]*,/, ''));
    reader.onerror = () => reject(new Error(reader.error?.message));
    reader.readAsDataURL(file);
  });
}
