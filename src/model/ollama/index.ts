import { parseJson } from '../../base/json';
import { ChatReply } from '../chat/reply';
import { Chunk } from '../chat/chunk';
import { Wire } from '../wire';
import { OllamaBody, ollamaBody } from './body';
import { ollamaEvent } from './event';

/**
 * Ollama's own API. Its Chat Completions cannot set the window, drops the oldest messages without
 * a word, and hides an error in mid-stream.
 */
export const ollama: Wire<OllamaBody, Chunk> = {
  event: ollamaEvent,
  body: ollamaBody,
  async open(body, { baseURL, fetch }, signal) {
    const response = await fetch(`${baseURL}/api/chat`, {
      method: 'POST',
      headers: { 'content-type': 'application/json' },
      body: JSON.stringify(body),
      signal
    });
    return { data: jsonLines(response), response };
  },
  reply: usedIds => new ChatReply(usedIds)
};

async function* jsonLines({ body }: Response): AsyncGenerator<unknown> {
  const reader = body?.pipeThrough(new TextDecoderStream()).getReader();
  let held = '';
  for (
    let read = await reader?.read();
    read?.value;
    read = await reader?.read()
  ) {
    const lines = (held + read.value).split('\n');
    held = lines.pop() ?? '';
    yield* lines
      .filter(line => line.trim())
      .map(line => parseJson(line) ?? line);
  }
}
