import { Statement, statementsIn } from '../../figures/prose';

const HYPOTHETICAL =
  /\b(for (example|instance)|e\.g\.|suppose|imagine|typically|usually|commonly|in general|rule of thumb|by (convention|default)|you (could|might))(?!\w)/i;
/** What a reader can count in an output, such as its columns. */
const COUNTABLE = /^(\d|1[0-2]|100\s?%)$/;

const ASKS_FOR_FIGURE =
  /\b(how (many|much)|calculate|compute|(the|my|our) (\w+ )?(total|sum|mean|average|median|max\w*|min\w*|highest|lowest|largest|smallest|count|number of|share|percentage|correlation between))\b/i;
/** In the answer to such a question, a word like "value" or "age" is no column's name. */
const ASKS_FOR_CONCEPT =
  /\b(what('s| is| are) an?|what does|how (do|does|can|to)|explain|define|difference between)\b/i;
const OWN_DATA =
  /\b(my|our|your|this) (data\w*|table|file|csv|sheet|column|results?|model)\b|\bthe (dataset|file|csv)\b/i;

/** What is known of the question that a reply answers. */
export interface Question {
  text: string;
  /** The names of the user's data files, variables and columns, in lower case. */
  names: ReadonlySet<string>;
  /** Whether code has run for it. */
  computed: boolean;
}

/** The figures that a reply states about the user's data. Those of a general explanation are left out. */
export function claimsIn(reply: string, question: Question): Statement[] {
  const { text, names, computed } = question;
  const isAboutData = (part: string): boolean =>
    OWN_DATA.test(part) || wordsOf(part).some(word => names.has(word));
  const whole =
    computed ||
    isAboutData(text) ||
    (names.size > 0 && ASKS_FOR_FIGURE.test(text));
  const general = ASKS_FOR_CONCEPT.test(text);
  return statementsIn(reply).filter(
    ({ text, sentence }) =>
      !(computed && COUNTABLE.test(text)) &&
      !HYPOTHETICAL.test(sentence) &&
      (whole || (general ? OWN_DATA.test(sentence) : isAboutData(sentence)))
  );
}

/** A dash joins words, so that "p-value" does not name a column "value". */
export function wordsOf(text: string): string[] {
  return text.toLowerCase().match(/\p{L}[\p{L}\p{N}_-]+/gu) ?? [];
}
