import { Names } from '../staleness/names';
import { Statement, statementsOf, wordsIn } from './statements';

/** What some code may do with the notebook's names. Where its text leaves doubt, this lists more. */
export interface Uses {
  reads: string[];
  writes: string[];
  imports: string[];
  /** Names without which it fails. */
  needs: string[];
  /** For each function that it defines, the names which that changes when it is called. */
  functions: { name: string; changes: string[] }[];
  /** Statements such as `rows.append(x)`, which may store their arguments in an object. */
  calls: { object: string; reads: string[]; mayOnlyShow: boolean }[];
  /** Names that it assigns and stores nothing in, and whether each is assigned a new connection. */
  opened: Map<string, boolean>;
  /** Whether it can read variables without naming them, as `%whos` does. */
  readsAny: boolean;
  /** Whether it can set variables without naming them, as `%run` does. */
  writesAny: boolean;
}

/** The tables of a query, and variables in a query, a shell command or an f-string. */
const NAMED_IN_TEXT =
  /(?:\b(?:from|join)\s+|[$@{])(\p{XID_Continue}+)(?!\p{XID_Continue}|\s+import)/giu;
const READS_ANY =
  /(?<![.\w])(?:(?:globals|locals|vars)\(\s*\)|(?:eval|exec|mget|ls\.str)\(|(?:In|Out|_[io]h)\b\s*[[)]|_i*\d+\b)|%(?:whos|hist)|\.Last\.value|user_ns/;
const LAST_RESULT = /^(?:_{1,3}|_i{1,3}|In|Out)$/;
const WRITES_ANY =
  /\b(?:load|source|attach|list2env|exec|globals)\s*\(|%(?:run|store)\b|import\s+\*/;
const IMPORT = /^(?:from \S+ )?import /;
const ASSIGNMENT = /^(.*?)(?:<<?-|(?<![=!<>])=(?!=))/;
/** Other ways to bind a name, and data.table's way to change a table. */
const BINDINGS = [
  /(?:->>?|\b(?:for|as|def|class)\b)[\s(]*([\p{XID_Continue}., ]+?)(?= in\b|[^\p{XID_Continue}., ]|$)/gu,
  /^([\p{XID_Continue}.]+)(?=\[[^]*:=| *%<>%)/gu
];
const METHOD_CALL = /^(\p{XID_Continue}+)[\p{XID_Continue}.[\]]*\.\w+\(\)$/u;
const STORES = /\.(?:add|update|insert)\(\)$/;
/** Calls that keep their arguments in an object, also in the middle of a statement. */
const KEEPS =
  /(?<![\p{XID_Continue}.])(\p{XID_Continue}+)[\p{XID_Continue}.[\]"]*\.(?:(?:partial_)?fit\w*|setdefault|append|extend)\(/gu;
const OPENS =
  /\b(?:connect|dbConnect|dbPool|create_engine|cursor|getOrCreate|\w*Client|\w*Connection|Session|boto3\.(?:client|resource))\(\)$/;
/** What may be done with a connection without storing anything through it. */
const STORES_NOTHING =
  /\b(?:cursor|connect|login|authenticate|ping|headers\.update|read_sql\w*|read_database|dbGetQuery|print)\(\)$|^\w+(?:\.\w+(?:\[\])? *=.*)?$/;
/** DuckDB answers these with the connection itself, which then holds the rows. */
const QUERIES = /\.(?:execute\w*|sql|query)\(\)/;
const RUNS_SQL = /\.(?:execute|sql)\(\s*f?"\d+"\s*\)$/;
const SETS_UP =
  /^\s*(?:set|use|pragma|install|load \w+\s*$|attach|alter session|create (?:\w+ ){0,3}secret|$)/i;

/** Stands, among names, for the displays that any code can update by their ids. */
const NAMED_DISPLAYS = '<displays>';

/** `parsed` is absent for another language than Python, and for code that does not parse. */
export function usesOf(source: string, parsed?: Names | null): Uses {
  const statements = statementsOf(source);
  const names = withDisplays(
    parsed ? fromParser(parsed) : fromText(statements, source),
    statements
  );
  const inText = statements
    .flatMap(({ text, strings }) => [text, ...strings])
    .flatMap(text =>
      [...text.matchAll(NAMED_IN_TEXT)].flatMap(it => it[1] ?? [])
    );
  const keepers = statements.flatMap(({ text }) =>
    [...text.matchAll(KEEPS)].flatMap(it => it[1] ?? [])
  );
  return {
    ...names,
    reads: [...names.reads, ...inText],
    writes: [...names.writes, ...keepers],
    calls: statements.flatMap(({ text, outline }, at) => {
      const object = METHOD_CALL.exec(outline)?.[1];
      const mayOnlyShow = at === statements.length - 1 && !STORES.test(outline);
      return object && text !== outline
        ? { object, reads: wordsIn(text), mayOnlyShow }
        : [];
    }),
    opened: openedIn(statements),
    readsAny:
      statements.some(({ text }) => READS_ANY.test(text)) ||
      (parsed?.reads.some(name => LAST_RESULT.test(name)) ?? false)
  };
}

type NameLists = Omit<Uses, 'calls' | 'opened' | 'readsAny'>;

/** A display with an id shows whatever other code later gives to its handle or its id, so it reads them. */
function withDisplays(names: NameLists, statements: Statement[]): NameLists {
  const displays = statements.filter(({ text }) => /\bdisplay_id\b/.test(text));
  const named = displays.some(({ text }) => !/display_id *= *True/.test(text))
    ? [NAMED_DISPLAYS]
    : [];
  return {
    ...names,
    reads: [...names.reads, ...displays.flatMap(assignedIn), ...named],
    writes: [...names.writes, ...named],
    functions: names.functions.map(it => ({
      ...it,
      changes: [...it.changes, ...named]
    }))
  };
}

function fromParser(names: Names): NameLists {
  const { imports, needs } = names;
  const functions = names.functions.map(it => ({
    ...it,
    changes: [...it.changes, ...it.mayChange]
  }));
  return {
    reads: [...names.reads, ...functions.flatMap(it => it.reads)],
    writes: [
      ...names.defines,
      ...names.changes,
      ...names.functions.flatMap(it => it.changes)
    ],
    imports,
    needs,
    functions,
    writesAny: names.opaque
  };
}

function fromText(statements: Statement[], source: string): NameLists {
  const imports = statements
    .filter(({ outline }) => IMPORT.test(outline))
    .flatMap(({ text }) => wordsIn(text));
  const writes = new Set<string>();
  const reads = statements.flatMap(statement => {
    const target = ASSIGNMENT.exec(statement.outline)?.[1]?.trim() ?? '';
    // A plain name on the left of an assignment is not read.
    const isPlain =
      /^[\w.]+$/.test(target) && !/^\S+ *[^\w\s.]=/.test(statement.text);
    const text = statement.text.slice(
      isPlain && !target.includes('.') ? target.length : 0
    );
    const read = wordsIn(text).filter(name => !writes.has(name));
    assignedIn(statement).forEach(name => writes.add(name));
    return read;
  });
  return {
    reads,
    writes: [...writes],
    imports,
    needs: reads,
    functions: [],
    writesAny: WRITES_ANY.test(source)
  };
}

function assignedIn({ text, outline }: Statement): string[] {
  const targets = ASSIGNMENT.exec(outline)?.[1] ?? '';
  // R assigns through functions, as in `names(pay) <- …`.
  const inner = targets.includes('(')
    ? /\(([\w.]+)/.exec(text)?.[1]
    : undefined;
  const others = BINDINGS.flatMap(binding =>
    [...text.matchAll(binding)].map(match => match[1])
  );
  const plain = targets.replace(/[\w.]+\(\)|[$@][\w.]+/g, '');
  return wordsIn([plain, inner, ...others].join(' '));
}

function openedIn(statements: Statement[]): Map<string, boolean> {
  const assigned = statements.map(({ outline }) =>
    ASSIGNMENT.exec(outline)?.[1]?.trim()
  );
  const used = new Set(
    statements.flatMap((statement, at) =>
      storesNothing(statement)
        ? []
        : wordsIn(statement.text.slice(assigned[at]?.length))
    )
  );
  return new Map(
    statements.flatMap(({ outline }, at) => {
      const name = assigned[at];
      return name && !used.has(name) && !QUERIES.test(outline)
        ? [[name, OPENS.test(outline)]]
        : [];
    })
  );
}

function storesNothing({ text, outline, strings }: Statement): boolean {
  const commands = strings.flatMap(sql => sql.split(';'));
  return (
    STORES_NOTHING.test(outline) ||
    (RUNS_SQL.test(text) && commands.every(command => SETS_UP.test(command)))
  );
}
