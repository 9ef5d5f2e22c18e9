import { Figure, figuresIn } from '../../describe/figures';

/** Where digits are not claims: code, addresses, and the numbers of lists and headings. */
const NOT_PROSE =
  /^ *```\w.*\n[^]*?(^ *```|$(?![^]))|\]\([^)]*\)|https?:\S+|^[ >#*-]*\d+[.)](?=\s|\*)|\b(step|cell|line|figure|table|question|version|python|pandas) \[?\d[\d.]*/gim;
const SENTENCE_END = /(?<=[.!?])\s+(?=\p{Lu})|(?<=[。！？])|\n/u;
const HYPOTHETICAL =
  /\b(for (example|instance)|e\.g\.|suppose|imagine|typically|usually|commonly|in general|rule of thumb|by (convention|default)|you (could|might))(?!\w)/i;
/** A sentence about a method, and the constants that methods have. */
const METHOD =
  /percentile|quartile|confidence|\bCI\b|interval|signific|alpha|threshold|\bIQR\b|\bp(-value)?\b[^.]{0,30}([<>≤≥]|than|below|above)/i;
const CONSTANT =
  /^(0?[.,](1|10|05|01|001|0001)|1[.,](5|96)|(1|5|25|50|75|90|95|99)\s?\\?%)$/;
const YEAR = /^(19|20)\d\d$/;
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
export function claimsIn(reply: string, question: Question): Figure[] {
  const { text, names, computed } = question;
  const isAboutData = (part: string): boolean =>
    OWN_DATA.test(part) || wordsOf(part).some(word => names.has(word));
  const whole =
    computed ||
    isAboutData(text) ||
    (names.size > 0 && ASKS_FOR_FIGURE.test(text));
  const general = ASKS_FOR_CONCEPT.test(text);
  return reply
    .replace(NOT_PROSE, ' ')
    .split(SENTENCE_END)
    .filter(sentence => !HYPOTHETICAL.test(sentence))
    .filter(
      sentence =>
        whole || (general ? OWN_DATA.test(sentence) : isAboutData(sentence))
    )
    .flatMap(sentence =>
      figuresIn(sentence).filter(
        ({ text }) =>
          !YEAR.test(text) &&
          !(computed && COUNTABLE.test(text)) &&
          !(CONSTANT.test(text) && METHOD.test(sentence))
      )
    );
}

/** A dash joins words, so that "p-value" does not name a column "value". */
export function wordsOf(text: string): string[] {
  return text.toLowerCase().match(/\p{L}[\p{L}\p{N}_-]+/gu) ?? [];
}
