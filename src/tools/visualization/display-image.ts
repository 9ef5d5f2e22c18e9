import { z } from 'zod';
import { Refusal } from '../../base/errors';
import { existingFile, nameOf, sizeText } from '../file-paths';
import { cautionFor } from '../read-approval';
import { defineTool } from '../tool';

export const displayImage = defineTool({
  name: 'display_image',
  description: 'Show the user an image file.',
  schema: z.object({ path: z.string() }),
  group: 'visualization',
  effect: 'read',
  async prepare({ path }, context) {
    const { workspace, vision, trans } = context;
    const file = await existingFile(path, context);
    return {
      title: trans.__('Show %1', file.path),
      caution: await cautionFor(file, context),
      run: async () => {
        const stored = await workspace.files.readImage(file.path);
        const image = await workspace.fitImage(stored).catch(() => {
          throw new Refusal(`${nameOf(file)} is damaged: it does not decode.`);
        });
        const unseen = vision
          ? ''
          : ' You cannot see images, so do not describe it.';
        return {
          text: `${nameOf(file)}, ${sizeText(file.size)}, is shown to the user.${unseen}`,
          images: [image]
        };
      }
    };
  }
});
