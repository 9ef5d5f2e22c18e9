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
  /(-----BEGIN [A-Z ]{0,20}PRIVATE KEY(?: BLOCK)?-----)((?:(?!-----)[^]){0,16000})/g;
const KEY_LINE = /(?<!\\)[A-Za-z\d+/]{24,}=*/g;
const URL_PASSWORD = /(:\/\/[^\s:/@'"]{0,100}:)([^\s/'"]{1,200})(?=@[\w[{$])/g;

const PASSWORD = 'pass(?:word|wd|phrase)|(?<![a-z])pwd|_pass|_pw';
const KEY = String.raw`secret|(?:api|access|secret|private|account|license|encryption)[_-]?key(?:_id)?`;
const NAME = String.raw`((${PASSWORD})|(${KEY})|token|(?<=[?&])(?:key|sig|signature))`;
const QUOTED = new RegExp(
  String.raw`${NAME}(["']?\]?(?:: ?str)? {0,20}(?:=|:|<-|=>) {0,20}[rb]?)(["'])((?:(?!\5)[^\n\\]|\\.){4,400})(?=\5)`,
  'gi'
);
/** As in `.env` and YAML files, query strings and connection strings. */
const BARE = new RegExp(
  String.raw`${NAME}(=|: )()([^\s"'&;,()[\]{}<>]{6,400})(?=[\s"'&;]|$)`,
  'gi'
);

/** What stands where a secret will go, or names one. */
const STAND_IN =
  /^[<[{$%]|[{[]\w[^]*[}\]]|^(?:[.~]{0,2}\/|\w+:\/\/)|^(.)\1*$|\.\.\.|…|xxxx|^(?:your|my|enter|insert)[ _-]/i;
const PLAIN_WORD =
  /^(?:pass(?:word|wd)?|pwd|secret|token|none|null|true|false|text|string|object|category|required|(?:u?int|float)\d+)$/i;
const VARIABLE_NAME = /^[A-Z]+(?:_[A-Z]+)+$/;

function isStandIn(value: string): boolean {
  return [STAND_IN, PLAIN_WORD, VARIABLE_NAME].some(it => it.test(value));
}

/** The vaguer the name, the more the value must look the part: a `token` is often a word. */
function fitsName(value: string, name: 'password' | 'key' | 'token'): boolean {
  if (name === 'password') {
    // The code after a prompt such as "Password: " looks quoted too.
    return !/^[\s),]|:\s*$/.test(value);
  }
  const mixed = /\d/.test(value) && /[a-z]/i.test(value);
  const long = value.length >= (name === 'key' ? (mixed ? 6 : 16) : 12);
  return long && !/\s/.test(value) && (mixed || name === 'key');
}

/** Unquoted, it could as well be code, such as `password=args.password`. */
function isCode(value: string): boolean {
  return /^[a-z_]+(?:\.\w+)*$|^[a-z]\w*\.\w+$/i.test(value);
}

export function replaceSecrets(
  text: string,
  replace: (secret: string) => string
): string {
  const assignment = (
    whole: string,
    ...groups: (string | undefined)[]
  ): string => {
    const [, password, key, , quote, value = ''] = groups;
    const name = password ? 'password' : key ? 'key' : 'token';
    const secret =
      !isStandIn(value) && fitsName(value, name) && (quote || !isCode(value));
    return secret ? whole.slice(0, -value.length) + replace(value) : whole;
  };
  return text
    .replace(
      PRIVATE_KEY,
      (_, head: string, body: string) =>
        head + body.replace(KEY_LINE, line => replace(line))
    )
    .replace(KEY_FORMATS, key => replace(key))
    .replace(URL_PASSWORD, (whole, head: string, value: string) =>
      isStandIn(value) ? whole : head + replace(value)
    )
    .replace(QUOTED, assignment)
    .replace(BARE, assignment);
}
