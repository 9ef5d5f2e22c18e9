import { Translation } from '../translation';
import { CodeCell } from './report';
import { isMarked } from './tags';

const KINDS = ['files', 'database', 'network', 'shell'] as const;
type Kind = (typeof KINDS)[number];

/** Cells that seem to do one kind of thing outside their kernel. */
export interface Effect {
  kind: Kind;
  cells: CodeCell[];
}

const LISTED = 6;
/** `def save(` calls nothing. */
const DEFINITION = /\b(?:def|function) \w+/g;
const STRING_OR_COMMENT =
  /("""|''')[^]*?\1|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|#.*/g;
const SQL_WRITE =
  /\b(?:insert into|delete from|update \S+ set|(?:drop|create|alter|truncate) table)\b/i;
/** All that the patterns below know of a string. */
const STRINGS: [string, RegExp][] = [
  ['"url"', /^\s*(?:https?|s?ftp|s3a?|gs|abfss?|az|hf):\/\//],
  ['"w"', /^(?:[wax][bt+]{0,2}|r[bt]?\+b?)$/],
  ['"sql"', SQL_WRITE]
];
const READER = String.raw`\b(?:\w*(?:read|scan|load|open|fetch|download)[\w.]*|fread|fromJSON|source|url|get|post)\(\s*(?:\w+\s*=\s*)?(?:paste0?\(|[frb]{0,2} ?)`;

const PATTERNS: Record<Kind, RegExp[]> = {
  files: [
    // Without a path, these return text.
    /\.(?:to|write)_(?:csv|json|html|latex|markdown|xml|string)\((?!\s*(?:\)|None\b|(?!path|buf|file)\w+\s*=(?![^()]*\b(?:path_or_buf|buf)\s*=)))/,
    /\.(?:to_(?:excel|parquet|feather|pickle|hdf|stata|netcdf|zarr|file|orc)|tofile|ExcelWriter)\(/,
    /\b(?:(?:write|sink)[_.](?!csv|json)\w+|write\.csv2?|(?<!\.)write_(?:csv|json)|sink_csv|CSV\.write)\(/,
    /\b(?:save(?:fig|txt|z|z_compressed|RDS|_\w+)?|ggsave|fwrite|writeLines|im(?:write|save)|dump)\(/,
    /\b(?:unlink|mkdir|makedirs|rmdir|rmtree|touch|extractall|(?:file|dir)\.(?:remove|create|copy|rename))\(/,
    /\b(?:open|File|ZipFile)\((?:[^()]|\([^()]*\)){0,300}?,\s*(?:mode\s*=\s*)?"w"|\.open\("w"/,
    /\bos\.(?:remove|rename|replace)\(|\bshutil\.(?:copy|move|make_archive|unpack_archive)/,
    /^\s*%(?:%writefile|%file|save|store|rm|mv|cp|mkdir|rmdir)\b/m
  ],
  database: [/\b(?:to_sql|to_gbq|commit|write_database|dbWriteTable)\(|"sql"/],
  network: [
    /\b(?:requests|httpx|aiohttp|HTTP|httr2?)(?:\.|::)(?!exceptions|codes)\w+\(/,
    /\b(?:urlopen|urlretrieve|download(?:[._]\w+)?|fetch_\w+|from_pretrained|load_dataset|SMTP\w*|FTP\w*)\(/,
    /\b(?:boto3|paramiko|socket|openai|anthropic)\.\w+\(/,
    new RegExp(`${READER}"url"`)
  ],
  shell: [
    /^[ \t]*(?:[\w, ]+=[ \t]*)?(?:!(?![=(]|[\w.]+\()|%%?(?:pip|conda|mamba|uv|bash|sh|script|system|sx|cmd)\b)/m,
    /\bsubprocess\.(?!PIPE|STDOUT)|\b(?:Popen|check_output|check_call|os\.popen|system2?(?=\([^)]))\(|\brun\(`/
  ]
};

/** A guess from the text of the cells that would run, in Python, R or Julia. */
export function outsideEffects(cells: readonly CodeCell[]): Effect[] {
  const addresses = new Set<string>();
  const read = cells
    .filter(cell => !isMarked(cell, 'skip'))
    .map(cell => ({ cell, code: withAddresses(bare(cell.source), addresses) }));
  return KINDS.map(kind => ({
    kind,
    cells: read
      .filter(({ code }) => PATTERNS[kind].some(pattern => pattern.test(code)))
      .map(({ cell }) => cell)
  })).filter(effect => effect.cells.length > 0);
}

/** Code without comments, in which each string says only what kind it is. */
function bare(source: string): string {
  if (/^\s*%%(?:markdown|html|latex|svg)\b/.test(source)) {
    return '';
  }
  if (/^\s*%%sql\b/.test(source)) {
    return SQL_WRITE.test(source) ? '"sql"' : '';
  }
  return source.replace(STRING_OR_COMMENT, placeholder).replace(DEFINITION, '');
}

function placeholder(literal: string): string {
  if (literal.startsWith('#')) {
    return '';
  }
  const text = literal.replace(/^["']+|["']+$/g, '');
  const kind = STRINGS.find(([, pattern]) => pattern.test(text))?.[0];
  // An f-string that starts with a name is what that name is.
  return kind ?? /^\{\w+\}/.exec(text)?.[0].replace(/[{}]/g, ' ') ?? '""';
}

/** Puts `"url"` for the names that were assigned one, here or in an earlier cell. */
function withAddresses(code: string, names: Set<string>): string {
  return code
    .split('\n')
    .map(line => {
      const known = line.replace(/(?<![\w.])\w+\b(?!\s*(?:=|<-|\())/g, name =>
        names.has(name) ? '"url"' : name
      );
      const assigned = /^\s*(\w+)\s*(?:=|<-)\s*(?:paste0?\(|[fr] ?)?"url"/.exec(
        known
      );
      if (assigned?.[1]) {
        names.add(assigned[1]);
      }
      return known;
    })
    .join('\n');
}

/** For the user: one sentence for each kind, with the cells' positions. */
export function describeEffects(
  effects: readonly Effect[],
  trans: Translation
): string[] {
  return effects.map(({ kind, cells }) => {
    const { length } = cells;
    const list =
      cells
        .slice(0, LISTED)
        .map(cell => cell.position)
        .join(', ') + (length > LISTED ? ', …' : '');
    return {
      files: trans._n(
        'Cell %2 seems to write files.',
        'Cells %2 seem to write files.',
        length,
        list
      ),
      database: trans._n(
        'Cell %2 seems to change a database.',
        'Cells %2 seem to change a database.',
        length,
        list
      ),
      network: trans._n(
        'Cell %2 seems to call the network.',
        'Cells %2 seem to call the network.',
        length,
        list
      ),
      shell: trans._n(
        'Cell %2 seems to run a shell.',
        'Cells %2 seem to run a shell.',
        length,
        list
      )
    }[kind];
  });
}
