/** `network` may change something at the other end, and `download` does not. */
const GUESSES = [
  'files',
  'database',
  'network',
  'download',
  'shell',
  'process'
] as const;
export type Guess = (typeof GUESSES)[number];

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

const PATTERNS: Record<Guess, RegExp[]> = {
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
    /\b(?:requests|httpx|aiohttp|session|HTTP|httr2?)(?:\.|::)(?:post|put|patch|delete)\(/i,
    /\b(?:SMTP\w*|FTP\w*|(?:boto3|paramiko|socket)\.\w+)\(/
  ],
  download: [
    /\b(?:requests|httpx|aiohttp|HTTP|httr2?|openai|anthropic)(?:\.|::)(?!exceptions|codes)\w+\(/,
    /\b(?:urlopen|urlretrieve|download(?:[._]\w+)?|fetch_\w+|from_pretrained|load_dataset)\(/,
    new RegExp(`${READER}"url"`)
  ],
  shell: [
    /^[ \t]*(?:[\w, ]+=[ \t]*)?(?:!(?![=(]|[\w.]+\()|%%?(?:pip|conda|mamba|uv|bash|sh|script|system|sx|cmd)\b)/m,
    /\bsubprocess\.(?!PIPE|STDOUT)|\b(?:Popen|check_output|check_call|os\.popen|system2?(?=\([^)]))\(|\brun\(`/
  ],
  process: [
    /\b(?:os\.chdir|setwd|Sys\.setenv)\(|\bos\.environ\[[^\]]*\]\s*=(?!=)|^\s*%(?:cd|env)\b/m
  ]
};

/** For each of some cells in Python, R or Julia, what it seems to do outside its kernel. */
export function guessEffects(sources: readonly string[]): Guess[][] {
  const addresses = new Set<string>();
  return sources
    .map(source => withAddresses(bare(source), addresses))
    .map(code =>
      GUESSES.filter(kind => PATTERNS[kind].some(pattern => pattern.test(code)))
    );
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
