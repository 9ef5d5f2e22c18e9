import {
  auth,
  extractWWWAuthenticateParams,
  FetchLike,
  OAuthClientProvider
} from '@modelcontextprotocol/client';
import { Translation } from '../base/translation';

/** One attempt to sign in, as the companion serves it. That keeps the secrets and the tokens. */
export interface Attempt {
  url: string;
  state: string;
  redirectUrl: string;
  /** Empty unless the server's entry has them. */
  clientId: string;
  scope: string;
  fetch: FetchLike;
  /** Resolves with the query with which the browser has come back. */
  callback(): Promise<Partial<Record<string, string>>>;
}

/** Signs in with OAuth. `challenge` is the server's `WWW-Authenticate`, and `visit` shows a page. */
export async function signIn(
  attempt: Attempt,
  challenge: string,
  visit: (url: URL) => void,
  trans: Translation
): Promise<void> {
  const { resourceMetadataUrl, scope } = extractWWWAuthenticateParams(
    new Response(null, { headers: { 'WWW-Authenticate': challenge } })
  );
  const options = {
    serverUrl: attempt.url,
    resourceMetadataUrl,
    scope: attempt.scope || scope,
    fetchFn: attempt.fetch
  };
  const provider = providerFor(attempt, visit, trans);
  await auth(provider, options);
  const { code, error, error_description, iss } = await attempt.callback();
  if (!code) {
    const cause = error_description ?? error ?? '';
    throw new Error(trans.__('Access was not granted. %1', cause).trim());
  }
  await auth(provider, { ...options, authorizationCode: code, iss });
}

type Known<Method extends 'clientInformation' | 'discoveryState'> = Awaited<
  ReturnType<NonNullable<OAuthClientProvider[Method]>>
>;

/** It remembers only what the second half of an attempt needs from the first. */
function providerFor(
  { clientId, redirectUrl, state }: Attempt,
  visit: (url: URL) => void,
  trans: Translation
): OAuthClientProvider {
  let client: Known<'clientInformation'> = clientId
    ? { client_id: clientId }
    : undefined;
  let discovered: Known<'discoveryState'>;
  let verifier = '';
  return {
    redirectUrl,
    clientMetadata: {
      client_name: 'Sidecell',
      redirect_uris: [redirectUrl],
      response_types: ['code'],
      token_endpoint_auth_method: 'none'
    },
    state: () => state,
    clientInformation() {
      const metadata = discovered?.authorizationServerMetadata;
      if (!client && metadata && !metadata.registration_endpoint) {
        throw new Error(
          trans.__(
            'This server admits only registered apps. Register one with the callback %1, and add its "clientId" under "oauth" in mcp.json.',
            redirectUrl
          )
        );
      }
      return client;
    },
    saveClientInformation: registered => void (client = registered),
    discoveryState: () => discovered,
    saveDiscoveryState: found => void (discovered = found),
    codeVerifier: () => verifier,
    saveCodeVerifier: made => void (verifier = made),
    tokens: () => undefined,
    saveTokens: () => undefined,
    redirectToAuthorization(url) {
      if (!['https:', 'http:'].includes(url.protocol)) {
        throw new Error(trans.__('The sign-in page is not a web address.'));
      }
      visit(url);
    }
  };
}
