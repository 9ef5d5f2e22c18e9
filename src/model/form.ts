import { Message } from '../task/message';
import { fingerprint } from '../base/fingerprint';
import { Translation } from '../base/translation';
import { Endpoint } from './endpoint';
import { EndpointError, lacksRoute } from './faults';
import { ModelRequest } from './model';
import { quirksOf } from './presets';
import { Quirks, quirksShownBy } from './quirks';
import { Wire } from './wire';
import { loadWire } from './wires';

const BAD_IMAGE = /\bimages?\b|image_url|input_image|multimodal/i;
const BAD_REPLAY =
  /invalid .{0,2}signature|signature is not valid|invalid_encrypted_content|could not be (verified|decrypted)|required (following|.{0,2}reasoning.{0,2}) item|thinking.{0,40}cannot be modified/i;
const UNSEEN = '\n[An image that you cannot see.]';

/** How requests to an endpoint are written: its preset, and what its refusals have taught since. */
export interface Form {
  wire: Wire;
  quirks: Quirks;
  /** The marks of images and replays that are left out. Later ones are sent as usual. */
  refused: ReadonlySet<string>;
}

/** Another form to try, and what the user should know if it works. */
export interface Remedy {
  form: Form;
  notice?: string;
}

export function firstForm({ wire, profile, server }: Endpoint): Form {
  return { wire, quirks: quirksOf(profile, server), refused: new Set() };
}

export function withQuirks(form: Form, added: Quirks): Form {
  return { ...form, quirks: { ...form.quirks, ...added } };
}

export function bodyIn(
  { wire, quirks, refused }: Form,
  request: ModelRequest,
  { profile, contextWindow, vision }: Endpoint
): unknown {
  const keeps = (part: unknown): boolean =>
    refused.size === 0 || !refused.has(markOf(part));
  const messages = request.messages.map((message): Message => {
    if (message.role === 'assistant') {
      const { replay } = message;
      return !replay || keeps(replay)
        ? message
        : { ...message, replay: undefined };
    }
    const images = vision ? message.images.filter(keeps) : [];
    const notes = UNSEEN.repeat(message.images.length - images.length);
    return { ...message, text: message.text + notes, images };
  });
  const target = { profile, quirks, contextWindow, sampling: request.sampling };
  return wire.body({ ...request, messages }, target);
}

/** A form that the refusal points to, and that would change this request. */
export async function remedyFor(
  error: EndpointError,
  form: Form,
  request: ModelRequest,
  endpoint: Endpoint
): Promise<Remedy | undefined> {
  if (error.status === 401 || error.status === 429) {
    return undefined;
  }
  const remedies = remediesShownBy(error.body, form, request, endpoint);
  // A company's gateway often has a provider's models, but only Chat Completions.
  if (lacksRoute(error) && endpoint.profile.wireFormat === null) {
    remedies.push({ form: { ...form, wire: await loadWire.chat() } });
  }
  const written = (each: Form): string =>
    JSON.stringify(bodyIn(each, request, endpoint));
  const sent = written(form);
  return remedies.find(remedy => written(remedy.form) !== sent);
}

function remediesShownBy(
  refusal: string,
  form: Form,
  { messages }: ModelRequest,
  { trans }: Endpoint
): Remedy[] {
  const without = (parts: unknown[]): Form => ({
    ...form,
    refused: new Set([...form.refused, ...parts.map(markOf)])
  });
  const remedies: Remedy[] = quirksShownBy(refusal, form.quirks).map(shown => ({
    form: withQuirks(form, shown),
    notice: noticeOf(shown, trans)
  }));
  if (BAD_REPLAY.test(refusal)) {
    const replays = messages.flatMap(message =>
      message.role === 'assistant' ? (message.replay ?? []) : []
    );
    remedies.push({ form: without(replays) });
  }
  if (BAD_IMAGE.test(refusal)) {
    const images = messages.flatMap(message =>
      message.role === 'assistant' ? [] : message.images
    );
    const notice = trans.__(
      'The model refused an image, so it goes on without seeing the images so far. If it takes none at all, turn them off in its profile.'
    );
    remedies.push({ form: without(images), notice });
  }
  return remedies;
}

function noticeOf(shown: Quirks, trans: Translation): string | undefined {
  if (shown.affordableCap) {
    return trans.__(
      "The account's credit is running low, so replies are limited to what it can pay for."
    );
  }
  return (
    (shown.refusesEffort ?? shown.needsReasoningOff) &&
    trans.__(
      "The model does not take the profile's reasoning effort in this wire format, so it was not applied."
    )
  );
}

function markOf(part: unknown): string {
  return fingerprint(JSON.stringify(part));
}
