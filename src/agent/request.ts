import { ModelRequest } from '../model/model';
import { endpointMark } from '../model/profile';
import { StoredImage } from '../task/attachment';
import { TaskEntry } from '../task/entry';
import { entriesFor, historyOf, StoredMessage } from '../task/history';
import { TaskLog } from '../task/log';
import { Message } from '../task/message';
import { Image } from '../notebook/output';
import { RequestSetup } from './request-setup';

const UNSEEN = '\n[The user sees the images here, but you have not seen them.]';

/** The next request of a task, in its protocol's form. */
export async function requestFor(
  { system, specs, protocol, connection }: RequestSetup,
  log: TaskLog,
  entries: readonly TaskEntry[] = log.entries
): Promise<ModelRequest> {
  const load = async ({ hash, mimeType }: StoredImage): Promise<Image> => ({
    mimeType,
    base64: await log.getBlob(hash)
  });
  const withImages = async (message: StoredMessage): Promise<Message> => {
    if (message.role === 'assistant') {
      return message;
    }
    const images = connection.vision
      ? await Promise.all(message.images.map(load)).catch(() => [])
      : [];
    const note = images.length < message.images.length ? UNSEEN : '';
    return { ...message, text: message.text + note, images };
  };
  const sendable = entriesFor(endpointMark(connection.profile), entries);
  const messages = await Promise.all(historyOf(sendable).map(withImages));
  return protocol.encode({ system, messages, tools: specs });
}
