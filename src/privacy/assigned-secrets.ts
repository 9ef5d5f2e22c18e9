import { isSecretName, wordsOf } from './secret-name';
import { Span } from './span';

/** A name, and what gives it a value in code, JSON, YAML, INI files and query strings. */
const ASSIGNMENT =
  /(?<![\w-])-{0,2}([A-Za-z_][\w-]{0,60})\\?["']?\]?(?:: ?str)?[ \t]{0,30}(?:=>|<-|:=|=(?!=)|:)[ \t]{0,30}/g;
/** Without a sign: getenv("DB_PASSWORD", "…"), --password …, or a listing of the environment. */
const PAIR =
  /\(["']([A-Z][A-Z\d_]{2,60})["'], ?(?=["'])|(?<!\S)(--[a-z-]{3,40}|[A-Z]{1,30}_[A-Z\d_]{1,60})[ \t]{1,60}(?=[^\s=:-])/g;

const QUOTED = /[rbu]?(\\?["'])(?<value>(?:(?!\1)(?:[^\n\\]|\\.)){4,400})\1/dy;
/** The rest of a line in a settings file, up to any comment. */
const LINE_VALUE = /(?<value>[^\s"']\S{3,400})(?=[ \t\r]*$|[ \t]+[#;])/dmy;
/** Among other text, as in a query string or a connection string. */
const BARE = /(?<value>[^\s"'&;,()[\]{}<>]{6,400})(?=[\s"'&;]|$)/dy;
/** What may precede a setting on its line, in a file or in the result of a search. */
const LINE_START = /(?:^|\n|\d: ?)[ \t]*(?:export |set |%env |- )?(?:\w+\.)*$/;

/** The start of a call, an index or a collection, or one argument of several. */
const EXPRESSION =
  /^[a-z_][\w.$:]*[([](?:.*[)\]},([]|["'].*)?$|^[([{]|^[\w.]+[,)]$/i;
/** With any attributes, in Python or in R. */
const IDENTIFIER = /^[a-z_]\w*(?:[.$][a-z_]\w*)*$/i;
const LIKELY_VARIABLE = /^[a-z_]*(?:pass|pw|secret|token|key)[a-z_]*\d?$/i;

/** Of the names of secrets, these leave little doubt, so the value needs less to be masked. */
const PASSWORD_NAME =
  /(?:passw(?:or)?d|passphrase|passcode|(?:^|_)pwd|(?:^|_)(?:db|sql|mysql|pg|ftp|smtp|mail|ssh|admin|root|user|login|proxy)_?(?:pass|pwd?))\d*$/;
const KEY_NAME =
  /(?:secret|(?:api|access|secret|private|account|license|encryption)_?key(?:_id)?)$/;

/** What stands where a secret will go, or names one. */
const PLACEHOLDERS = [
  /^(?:<.*>|\$[a-z_]+|\$[{(].*|%\w+%|%\(?\w*\)?s|\[.*\]|\[(?:secret|redacted|base64|private)\b.*)$|\{[\w.[\]'"(){} ]*\}/i,
  /^(?:[.~]{1,2}\/|\/[a-z]+\/|\w+:\/\/)|^(.)\1*$|\.\.\.|…|xxxx|^(?:your|my|enter|insert)[ _-]/i,
  /^[A-Z]+(?:_[A-Z]+)+$/,
  /^(?:pass(?:word|wd)?|pwd|secret|token|none|null|true|false|required|optional)$/i,
  // What analysts write beside the name of a column: a type, an aggregation or a statistic.
  /^(?:text|string|bytes|bool|object|category|(?:u?int|float)\d*|mean|count|size|first|last|n?unique)$/i,
  /^-?(?:\d*\.\d+|\d+(?=e[+-]))(?:e[+-]?\d+)?%?$/i
];

export function isPlaceholder(value: string): boolean {
  return PLACEHOLDERS.some(pattern => pattern.test(value));
}

/** Where a text gives a secret's name a value that looks the part. */
export function* assignedSecrets(text: string): Generator<Span> {
  for (const match of [...text.matchAll(ASSIGNMENT), ...text.matchAll(PAIR)]) {
    const name = match[1] ?? match[2] ?? '';
    const span = isSecretName(name) && valueAfter(match);
    if (span && suits(text.slice(...span), name)) {
      yield span;
    }
  }
}

/** Undefined where code follows, and no literal. */
function valueAfter(match: RegExpExecArray): Span | undefined {
  const { 0: assignment, index, input: text } = match;
  const read = (pattern: RegExp): Span | undefined => {
    pattern.lastIndex = index + assignment.length;
    return pattern.exec(text)?.indices?.groups?.value;
  };
  const quoted = read(QUOTED);
  if (quoted) {
    return quoted;
  }
  const before = text.slice(Math.max(0, index - 80), index);
  const line = LINE_START.test(before) ? read(LINE_VALUE) : undefined;
  const span = line ?? read(BARE);
  const isSetting = line !== undefined && /[=:]/.test(assignment);
  return span && !isCode(text, span, isSetting) ? span : undefined;
}

/** Unquoted, a value could as well be code, such as `password = args.password`. */
function isCode(text: string, [start, end]: Span, isSetting: boolean): boolean {
  const value = text.slice(start, end);
  if (EXPRESSION.test(value)) {
    return true;
  }
  if (!IDENTIFIER.test(value)) {
    return false;
  }
  if (/[a-z_][.$]/i.test(value) || LIKELY_VARIABLE.test(value)) {
    return true;
  }
  // A variable is defined somewhere, and a password is not.
  const nearby = text.slice(Math.max(0, start - 4000), start);
  const isDefined = new RegExp(String.raw`\b${value}\b *(?:=|<-|[,)])`);
  return isDefined.test(nearby) || (!isSetting && !/\d/.test(value));
}

/** The vaguer the name, the more the value must look the part: `yards_pass` is a column. */
function suits(value: string, name: string): boolean {
  const words = wordsOf(name);
  if (isPlaceholder(value)) {
    return false;
  }
  if (PASSWORD_NAME.test(words) || /^(?:[A-Z\d]+_)*(?:PASS|PW)$/.test(name)) {
    // The code after a prompt such as "Password: " looks quoted too.
    return !/^[\s),]|:\s*$/.test(value) && !isLabel(value, words);
  }
  if (/\s/.test(value)) {
    return false;
  }
  if (KEY_NAME.test(words)) {
    return value.length >= (isMixed(value) ? 6 : 16);
  }
  const isLikely = /token$|[a-z]_(?:pass|pw)$|^pw$/.test(words);
  const shortest = isLikely || name === name.toUpperCase() ? 12 : 20;
  return value.length >= shortest && looksRandom(value);
}

/** A column's title ({"has_password": "Has password"}), a verdict (PASS = "PASSED"), or IPython's %pwd. */
function isLabel(value: string, name: string): boolean {
  return (
    wordsOf(value) === name ||
    (name === 'pwd' && value.endsWith('Magics')) ||
    (name.endsWith('pass') && /^(?:passed|green|#[\da-f]{6})$/i.test(value))
  );
}

function isMixed(value: string): boolean {
  return /\d/.test(value) && /[a-z]/i.test(value);
}

/** Names, dates and paths keep their letters and digits apart, and end in a file's extension. */
function looksRandom(value: string): boolean {
  return (
    !/\.[a-z]{2,7}$/.test(value) &&
    value
      .split(/[_\-./:]/)
      .some(part => part.length >= 6 && /\d[a-z]|[a-z]\d{4}/i.test(part))
  );
}
