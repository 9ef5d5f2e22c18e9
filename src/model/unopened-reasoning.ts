import { ModelEvent } from './model';
import { isQuotedAfter } from './quoting';
import { startOver } from './start-over';
import { REASONING_TAGS } from './think-tags';

const CLOSER = new RegExp(`</(?:${REASONING_TAGS.join('|')})>`, 'g');

/** A tag that starts a line and is still open, such as that of a call in the XML protocol. */
const OPEN_ELEMENT = /^\s*<([\w-]+)[>=](?![^]*<\/\1>)/m;
const OPENER = new RegExp(`<(${REASONING_TAGS.join('|')})>`);

/**
 * Many chat templates open the reasoning themselves, so that a reply holds only the closing tag.
 * What came before that tag has by then been shown as text, and is taken back.
 */
export async function* withUnopenedReasoning(
  events: AsyncIterable<ModelEvent>
): AsyncGenerator<ModelEvent> {
  let reasoning = '';
  let text = '';
  for await (const event of events) {
    if (event.type !== 'text') {
      reasoning += event.type === 'reasoning' ? event.text : '';
      yield event;
      continue;
    }
    const added = reasoning && !text ? event.text.trimStart() : event.text;
    text += added;
    const closer = added.includes('>') && closerIn(text, reasoning);
    if (closer) {
      reasoning += text.slice(0, closer.index);
      text = text.slice(closer.index + closer[0].length).trimStart();
      yield* startOver(reasoning, text);
    } else {
      yield { type: 'text', text: added };
    }
  }
}

function closerIn(
  text: string,
  reasoning: string
): RegExpExecArray | undefined {
  return [...text.matchAll(CLOSER)].find(({ index }) => {
    const before = text.slice(0, index);
    // A server that has split off the reasoning may still leave its tag in the text.
    return reasoning
      ? !before
      : !OPENER.test(before) &&
          !OPEN_ELEMENT.test(before) &&
          !isQuotedAfter(before);
  });
}
