import { ServerConnection } from '@jupyterlab/services';
import { Transport } from '../model/endpoint';
import { isObject } from '../model/json';
import { ModelError } from '../model/model';
import { Unreachable } from '../model/retry';
import { Translation } from '../workspace/translation';
import { Companion } from './companion';

/** Says whose response it is: `endpoint`, or the kind of fault that the relay met. Absent if it is Jupyter's own. */
const SOURCE_HEADER = 'X-Sidecell-Relay';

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
      const source = response.headers.get(SOURCE_HEADER);
      if (source === 'endpoint') {
        return response;
      }
      const body: unknown = await response.json().catch(() => null);
      const message = isObject(body) ? body.message : undefined;
      const detail = typeof message === 'string' ? message : '';
      throw source
        ? routeFault(source, profile.baseUrl, detail, trans)
        : serverFault(response.status, detail, trans);
    }
  };
}

function routeFault(
  kind: string,
  url: string,
  detail: string,
  trans: Translation
): ModelError {
  switch (kind) {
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
