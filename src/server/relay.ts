import { ServerConnection } from '@jupyterlab/services';
import { z } from 'zod';
import { Transport } from '../model/endpoint';
import { isObject } from '../base/json';
import { ModelError } from '../model/model';
import { Unreachable } from '../model/retry';
import { Translation } from '../base/translation';
import { Companion } from './companion';

/** The endpoint's response comes in pieces, between heartbeats. models/relay.py sends them. */
const relayed = z.union([
  z.object({ status: z.number(), headers: z.record(z.string(), z.string()) }),
  z.object({ text: z.string() }),
  z.object({ fault: z.string(), message: z.string() })
]);
type Piece = Exclude<z.infer<typeof relayed>, { fault: string }>;

const DATA = 'data: ';
const LONGEST_STRETCH_MS = 50;
const WITHOUT_BODY = [204, 205, 304];

/** The way to a stored profile's endpoint, through the companion. */
export function relayTransport(
  companion: Companion,
  profile: { id: string; baseUrl: string },
  trans: Translation
): Transport {
  return {
    url: companion.url(`models/relay/${profile.id}`),
    async fetch(url, init) {
      const response = await ServerConnection.makeRequest(
        url,
        init,
        companion.settings
      ).catch(() => {
        throw new ModelError('passing', noServer(trans));
      });
      if (!response.ok || !response.body) {
        const body: unknown = await response.json().catch(() => null);
        const message = isObject(body) ? body.message : undefined;
        const detail = typeof message === 'string' ? message : '';
        throw isObject(body) && body.locked
          ? new ModelError('settings', detail)
          : serverFault(response.status, detail, trans);
      }
      return responseFrom(
        piecesOf(response.body, profile.baseUrl, trans),
        trans
      );
    }
  };
}

async function responseFrom(
  pieces: AsyncGenerator<Piece, void>,
  trans: Translation
): Promise<Response> {
  const { value: head } = await pieces.next();
  if (!head || !('status' in head)) {
    throw new ModelError('passing', noServer(trans));
  }
  const encoder = new TextEncoder();
  const body = new ReadableStream<Uint8Array>({
    async pull(controller) {
      const { value: piece } = await pieces.next();
      if (piece && 'text' in piece) {
        controller.enqueue(encoder.encode(piece.text));
      } else {
        controller.close();
      }
    }
  });
  return new Response(WITHOUT_BODY.includes(head.status) ? null : body, head);
}

/** The request's own signal ends it early. */
async function* piecesOf(
  body: NonNullable<Response['body']>,
  baseUrl: string,
  trans: Translation
): AsyncGenerator<Piece, void> {
  const reader = body.pipeThrough(new TextDecoderStream()).getReader();
  let held = '';
  let rested = Date.now();
  for (let read = await reader.read(); !read.done; read = await reader.read()) {
    const lines = (held + read.value).split('\n');
    held = lines.pop() ?? '';
    for (const line of lines.filter(each => each.startsWith(DATA))) {
      const piece = relayed.parse(JSON.parse(line.slice(DATA.length)));
      if ('fault' in piece) {
        throw routeFault(piece.fault, baseUrl, piece.message, trans);
      }
      // One at a time: the SDKs take quadratic time over a backlog that comes as one buffer.
      yield piece;
      if (Date.now() - rested > LONGEST_STRETCH_MS) {
        await nextTask();
        rested = Date.now();
      }
    }
  }
}

/** Lets the page paint and take input. A timer would be slowed down in a hidden tab. */
function nextTask(): Promise<void> {
  const { port1, port2 } = new MessageChannel();
  return new Promise(resolve => {
    port1.onmessage = () => {
      port1.close();
      resolve();
    };
    port2.postMessage(null);
  });
}

function routeFault(
  kind: string,
  url: string,
  detail: string,
  trans: Translation
): ModelError {
  switch (kind) {
    case 'refused':
      return new ModelError('settings', detail);
    case 'tls':
      return new ModelError(
        'settings',
        trans.__(
          'No secure connection to %1 could be made. If your organisation has its own certificates, set SSL_CERT_FILE for the Jupyter server. (%2)',
          url,
          detail
        )
      );
    case 'proxy':
      return new ModelError(
        'settings',
        trans.__(
          'The proxy did not connect to %1. Check HTTPS_PROXY and NO_PROXY for the Jupyter server. (%2)',
          url,
          detail
        )
      );
    case 'unreachable':
      return new Unreachable(
        trans.__(
          'Nothing answers at %1. Check the URL, and that the server is running and can be reached from the Jupyter server. (%2)',
          url,
          detail
        )
      );
    default:
      return new ModelError(
        'passing',
        trans.__('The connection to the model broke: %1', detail)
      );
  }
}

function serverFault(
  status: number,
  detail: string,
  trans: Translation
): ModelError {
  switch (status) {
    case 400:
    case 409:
      return new ModelError('settings', detail);
    case 401:
    case 403:
      return new ModelError(
        'other',
        trans.__(
          'The Jupyter server refused the request. Reload the page and sign in again.'
        )
      );
    case 404:
      return new ModelError(
        'settings',
        trans.__('This model profile no longer exists. Choose another model.')
      );
    case 413:
      return new ModelError(
        'overflow',
        trans.__(
          'The request is too large for the Jupyter server or a proxy before it (32 MB at most). Start a new task.'
        )
      );
    default:
      return new ModelError(
        'passing',
        `${noServer(trans)} (${`${status} ${detail}`.trim()})`
      );
  }
}

function noServer(trans: Translation): string {
  return trans.__('The Jupyter server does not answer.');
}
