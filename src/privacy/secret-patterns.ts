import { assignedSecrets, isPlaceholder } from './assigned-secrets';
import { Span } from './span';

/** Providers' own formats. */
const KEY_FORMATS = new RegExp(
  String.raw`(?<![\w-])(?:${[
    /(?:sk|rk|xai|pplx|glpat|pypi|xox[abeprs]|xapp)-(?=[\w-]{0,60}\d)(?=[\w-]{0,60}?[A-Za-z\d]{12})[\w-]{20,}/,
    /(?:[sr]k_(?:live|test)|whsec|gh[opsur]|gsk|hf|r8|npm|shpat)_[A-Za-z\d]{24,}/,
    /github_pat_\w{30,}/,
    /(?:AKIA|ASIA)[A-Z\d]{16}\b/,
    /AIza[\w-]{35}/,
    /ya29\.[\w-]{30,}/,
    /dapi[a-f\d]{32}/,
    /SG\.[\w-]{20,}\.[\w-]{30,}/,
    /eyJ[\w-]{8,}\.eyJ[\w-]{8,}\.[\w-]{8,}/,
    /(?<=hooks\.slack\.com\/services\/)[\w/]{20,}/,
    /(?<=(?:Bearer|Basic|[Tt]oken) )(?=[\w.+/-]{0,60}\d)(?=[\w.+/-]{0,60}[A-Za-z])[\w.+/-]{20,}=*/
  ]
    .map(format => format.source)
    .join('|')})`,
  'g'
);

/** Up to its end, or as far as the text goes. Its line breaks may be escaped, as in JSON. */
const PRIVATE_KEY =
  /-----BEGIN [A-Z ]{0,20}PRIVATE KEY(?: BLOCK)?-----(?:(?!-----)[^]){0,16000}/g;
const KEY_LINE = /(?<!\\)[A-Za-z\d+/]{24,}=*/g;

/** Places where a password stands without a name. */
const PASSWORD_PLACES = [
  // In a URL. Digits and a slash after a web server's name are a port and a path.
  /:\/\/(?!(?<=(?:https?|wss?):\/\/)[^\s:/@]+:\d+[/?#])[^\s:/@'"[]{0,100}:(?<secret>[^\s'"]{1,200}?)@(?=[\w[{$])(?![^\s'"/,]{0,200}@)/dg,
  // A token in place of a URL's user name, as in Git's remotes.
  /https?:\/\/(?<secret>(?=[a-z_-]{0,40}\d)[\w-]{20,200})@/dgi,
  // The second of a pair, as in auth=("bob", "…").
  /(?:auth["']? ?[=:] ?[([]|Auth\(|\.login\(|authenticate\()\s*[^,()\n]{1,100},\s*(["'])(?<secret>(?:(?!\1).){4,200})\1/dg,
  // The lines of .pgpass and of .netrc.
  /(?<!\S)(?:\*|[a-z][\w.-]*|\d+(?:\.\d+){3}):(?:\d{4,5}|\*):(?:\*|[a-z][^\s:]+):[a-z*][^\s:]*:(?<secret>\S+)$/dgim,
  /\b(?:machine\s+\S+|default)\s+(?:(?:login|account)\s+\S+\s+){1,2}password\s+(?<secret>\S+)/dg,
  // Commands.
  /\bmysql\w* [^\n]{0,200}?(?<= )-p["']?(?<secret>[^\s"']{4,})/dg,
  /\bcurl [^\n]{0,200}?(?<= )(?:-u|--user) ["']?[^\s:]+:(?<secret>[^\s"']{4,})/dg
];

/** Where a text holds what looks like a key, a token or a password. */
export function* apparentSecrets(text: string): Generator<Span> {
  for (const { 0: block, index } of text.matchAll(PRIVATE_KEY)) {
    yield* spansOf(KEY_LINE, block, index);
  }
  yield* spansOf(KEY_FORMATS, text);
  for (const place of PASSWORD_PLACES) {
    for (const { groups, indices } of text.matchAll(place)) {
      const span = indices?.groups?.secret;
      if (span && !isPlaceholder(groups?.secret ?? '')) {
        yield span;
      }
    }
  }
  yield* assignedSecrets(text);
}

function* spansOf(pattern: RegExp, text: string, offset = 0): Generator<Span> {
  for (const { 0: found, index } of text.matchAll(pattern)) {
    yield [offset + index, offset + index + found.length];
  }
}
