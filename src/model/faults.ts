/** Sorts what an endpoint answers into faults that say what to do. */
import { Translation } from '../base/translation';
import { isObject, parseJson } from '../base/json';
import { FaultKind, ModelError } from './model';
import { isOverflow } from './overflow';

/** An error as the endpoint sent it. One that came inside a stream has no headers, and may have no status. */
export class EndpointError extends Error {
  constructor(
    readonly body: string,
    readonly status?: number,
    readonly headers?: Headers
  ) {
    super(body);
  }

  static inStream(error: unknown): EndpointError {
    const code = isObject(error) ? Number(error.code) : NaN;
    const status = code >= 400 && code < 600 ? code : undefined;
    return new EndpointError(JSON.stringify(error), status);
  }
}

const SPENT =
  /insufficient_quota|credit_balance_exhausted|spend_limit|usage_limit_exceeded|billing_error|insufficient balance|credit balance is too low|API usage limits|PerDay/i;
const OVER_THE_RATE = /too large.{0,300}(per min|\bTPM\b)/i;
const NO_TOOLS =
  /(not|n't) support.{0,20}\b(tool|function)|\b(tools?|tool[ _](use|call\w*|choice)|function[ _]call\w*)\b.{0,30}(not (supported|allowed|permitted|enabled|available)|unsupported)|(unsupported|unknown|unrecognized|unexpected|extra_forbidden).{0,60}\btools\b(?![.[])|support tool use|enable-auto-tool-choice|--jinja|tools with reasoning_effort/i;
const BAD_KEY = /api[ _-]?key|authentication_error/i;
const BAD_MODEL =
  /model_not_found|DeploymentNotFound|not_found_error.{0,20}model: |invalid.model|not a valid model|model.{0,80}(not found|not exist)/i;
/** Azure has the Responses API, but not for all of its models. */
const NO_RESPONSES =
  /not supported (by|for|in) (the )?responses api|requested operation is unsupported/i;
const LONGEST_DETAIL = 500;

/** `toolsUntried`: the request offered tools, which this endpoint is not yet known to take. */
export function sortFault(
  error: EndpointError,
  toolsUntried: boolean,
  trans: Translation
): ModelError {
  const [kind, advice] =
    diagnose(error, trans) ?? guess(error, toolsUntried, trans);
  const detail = [error.status, detailOf(error.body)].filter(Boolean).join(' ');
  const message = `${advice} ${trans.__('The endpoint said: %1', detail)}`;
  return new ModelError(kind, message, retryAfter(error));
}

function diagnose(
  { status, body }: EndpointError,
  trans: Translation
): [FaultKind, string] | undefined {
  if (status === 402 || SPENT.test(body)) {
    return [
      'settings',
      trans.__(
        'The account has run out of credit or quota. Add some, or choose another model.'
      )
    ];
  }
  if (OVER_THE_RATE.test(body)) {
    // A shorter conversation may fit, so this counts as an overflow.
    return [
      'overflow',
      trans.__(
        "One request is more than the account's plan allows in a minute. Choose a higher plan, or another model."
      )
    ];
  }
  if (body.includes('anthropic-workspace-id')) {
    return [
      'settings',
      trans.__(
        'This key needs the id of a workspace. Add the extra header "anthropic-workspace-id" to the profile, with the id from Anthropic\'s console.'
      )
    ];
  }
  if (status === 413 || (status !== 429 && isOverflow(body))) {
    return [
      'overflow',
      trans.__(
        'The conversation is too long for this model. Start a new task, or choose a model with a larger context window.'
      )
    ];
  }
  if (status === 407) {
    return [
      'settings',
      trans.__(
        'The proxy wants a user name and password. Put them in HTTP_PROXY or HTTPS_PROXY for the Jupyter server.'
      )
    ];
  }
  if (status === 429) {
    return ['passing', trans.__('The rate limit was reached.')];
  }
  if (NO_TOOLS.test(body)) {
    return ['no-native-tools', noNativeTools(trans)];
  }
  if (isPassing(status, body)) {
    return ['passing', trans.__('The endpoint is busy or has failed.')];
  }
  return diagnoseAccess(status, body, trans);
}

function diagnoseAccess(
  status: number | undefined,
  body: string,
  trans: Translation
): [FaultKind, string] | undefined {
  if (status === 401) {
    return ['settings', keyRefused(trans)];
  }
  if (BAD_MODEL.test(body)) {
    return [
      'settings',
      trans.__(
        'The model was not found, or the account has no access to it. Check its name in the profile.'
      )
    ];
  }
  if (status && (status < 400 || status === 404 || status === 405)) {
    return ['settings', wrongAddress(trans)];
  }
  if (BAD_KEY.test(body)) {
    return ['settings', keyRefused(trans)];
  }
  return status === 403 && !/moderat|flagged/i.test(body)
    ? [
        'settings',
        trans.__(
          "The endpoint does not allow this request. The cause may be the account's permissions, its region, or a firewall."
        )
      ]
    : undefined;
}

function guess(
  { status, body }: EndpointError,
  toolsUntried: boolean,
  trans: Translation
): [FaultKind, string] {
  if (!toolsUntried || (status !== 400 && status !== 422)) {
    return ['other', trans.__('The request was refused.')];
  }
  return [
    /tool|function/i.test(body) ? 'no-native-tools' : 'other',
    trans.__(
      'The request was refused. If the model has no function calling, switch its profile to the XML protocol.'
    )
  ];
}

function isPassing(status: number | undefined, body: string): boolean {
  if (status === undefined) {
    return !/invalid_(request|prompt|image)|content_filter|authentication/.test(
      body
    );
  }
  // Groq refuses a malformed call that the model generated; another try may give a good one.
  const generatedBadly = body.includes('tool_use_failed');
  return status >= 500 || status === 408 || status === 409 || generatedBadly;
}

/** Whether the endpoint has no such API, at least for this model. */
export function lacksRoute({ status, body }: EndpointError): boolean {
  return (
    NO_RESPONSES.test(body) ||
    ((status === 404 || status === 405) && !BAD_MODEL.test(body))
  );
}

function keyRefused(trans: Translation): string {
  return trans.__('The API key is missing or was refused.');
}

export function wrongAddress(trans: Translation): string {
  return trans.__(
    'No model answers at this address. Check the URL, which usually ends in /v1, the name of the model and the wire format.'
  );
}

export function noNativeTools(trans: Translation): string {
  return trans.__(
    'This model or its server cannot make native tool calls. Switch its profile to the XML protocol.'
  );
}

/** The sentence in an error's body, however deep the provider nests it. */
function detailOf(body: string): string {
  let value = parseJson(body) ?? /<title>([^<]*)/i.exec(body)?.[1] ?? body;
  for (let inner = unwrap(value); inner; inner = unwrap(value)) {
    value = inner;
  }
  const text = typeof value === 'string' ? value : JSON.stringify(value);
  return text.slice(0, LONGEST_DETAIL).replace(/\s+/g, ' ').trim();
}

function unwrap(value: unknown): unknown {
  if (Array.isArray(value)) {
    return value[0];
  }
  return isObject(value) && (value.message ?? value.error ?? value.detail);
}

function retryAfter({ headers, body }: EndpointError): number | undefined {
  const after = headers?.get('retry-after') ?? '';
  const delay = [
    parseFloat(headers?.get('retry-after-ms') ?? ''),
    /^[\d.]+$/.test(after)
      ? Number(after) * 1000
      : Date.parse(after) - Date.now(),
    Number(/"retryDelay":\s*"([\d.]+)s"/.exec(body)?.[1]) * 1000
  ].find(Number.isFinite);
  return delay === undefined ? undefined : Math.max(0, delay);
}
