import { z } from 'zod';
import { Cell } from '../notebook/cell';
import { Refusal } from '../base/errors';

const HIDDEN = 'private';

/** A call of a kernel helper in a notebook that has private cells. */
interface Call {
  args: Record<string, unknown>;
  cells: readonly Cell[];
  /** Whether a variable's value is kept from the model. */
  isHidden: (name: string) => boolean;
  send: () => Promise<unknown>;
}

type Rule = (call: Call) => Promise<unknown>;

const named = z.array(z.looseObject({ name: z.string() }));

const showsNoValues: Rule = ({ send }) => send();

/** For a helper that looks up the variable which one of its arguments names. */
function refusing(pick: (args: Call['args']) => unknown[]): Rule {
  return async ({ args, isHidden, send }) => {
    const name = pick(args).find(it => typeof it === 'string' && isHidden(it));
    if (typeof name === 'string') {
      throw new Refusal(hiddenText(name));
    }
    return send();
  };
}

const withoutConflictValues: Rule = async ({ isHidden, send }) => {
  const answer = z.looseObject({ conflicts: named }).parse(await send());
  const conflicts = answer.conflicts.map(it =>
    isHidden(it.name)
      ? { ...it, now: it.now && HIDDEN, before: it.before && HIDDEN }
      : it
  );
  return { ...answer, conflicts };
};

const RULES: Record<string, Rule> = {
  'bindings.names': showsNoValues,
  'interpreter.locate': showsNoValues,
  'observe.reload_modules': showsNoValues,
  'results.name_last_value': showsNoValues,
  'undo.begin': showsNoValues,
  'system.describe': showsNoValues,
  'tables.preview': showsNoValues,
  'tables.folders.preview': showsNoValues,
  'columns.describe': refusing(({ name }) => [name]),
  'undo.plan': withoutConflictValues,
  'undo.undo': withoutConflictValues,
  async 'undo.end'({ isHidden, send }) {
    const answer = z.looseObject({ data: named }).parse(await send());
    const data = answer.data.filter(it => !isHidden(it.name));
    return { ...answer, data, variables: undefined };
  },
  async 'variables.summarize'({ isHidden, send }) {
    const summaries = z.record(z.string(), z.string());
    const answer = z.looseObject({ summaries }).parse(await send());
    const shown = Object.entries(answer.summaries).map(
      ([name, summary]) => [name, isHidden(name) ? HIDDEN : summary] as const
    );
    return { ...answer, summaries: Object.fromEntries(shown) };
  },
  async 'variables.describe'({ args, isHidden, send }) {
    const answers = z.array(z.unknown()).parse(await send());
    return z
      .array(z.string())
      .parse(args.names)
      .map((name, at) =>
        isHidden(name) ? { found: false, text: hiddenText(name) } : answers[at]
      );
  },
  async 'results.keep_output'({ args, cells, send }) {
    if (
      cells.some(
        it => (it.private || it.derived) && it.executionCount === args.count
      )
    ) {
      throw new Refusal("The cell's result is private.");
    }
    return send();
  }
};

const onData = refusing(({ data }) => [data]);
/** The safe rule for a helper that has none: no text among its arguments may name a private variable. */
const onAnyArgument = refusing(args => Object.values(args).flat());

/** Makes a call so that its answer holds nothing of a private variable but its name. */
export function callShielded(helper: string, call: Call): Promise<unknown> {
  const usual = helper.startsWith('analysis.') ? onData : onAnyArgument;
  return (RULES[helper] ?? usual)(call);
}

function hiddenText(name: string): string {
  return `${name} may come from a private cell, so its value is kept from you, as is the output of code that uses it. Ask the user for what you need to know about it.`;
}
