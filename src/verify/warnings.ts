/** Most categories end in "Warning", but pandas has `ChainedAssignmentError`. */
const HEAD = String.raw`.{1,500}?:\d+: (?=\w*(?:Warning|Error):)`;
const QUOTED_CODE = String.raw` {2}\S.*`;
/** Only the quoted code tells where a message of several lines ends. */
const FURTHER_LINES = String.raw`(?:\n(?!${QUOTED_CODE}|${HEAD}).*){1,20}(?=\n${QUOTED_CODE})`;
const PYTHON = new RegExp(
  String.raw`^${HEAD}(.*(?:${FURTHER_LINES})?)\n?(?:${QUOTED_CODE}\n?)?`,
  'gm'
);
const R = /^(Warning message(?: in [^“]{1,500})?:\n“[^]{0,2000}?”)$\n?/gm;
/** As in `WARNING:root:…` or `[12:00:01] WARNING: …`. */
const LOGGED = /^.{0,80}\bWARN(?:ING)?\b/;

/** Takes the warnings out of a cell's stderr, without their place and the code that they quote. */
export function splitWarnings(stderr: string): {
  warnings: string[];
  rest: string;
} {
  const warnings = new Set<string>();
  const take = (_: string, warning: string): string => {
    warnings.add(warning.trimEnd());
    return '';
  };
  const rest = stderr.replace(PYTHON, take).replace(R, take);
  return { warnings: [...warnings], rest };
}

export function isLoggedWarning(line: string): boolean {
  return LOGGED.test(line);
}
