import hint from './built-in/remember.md';

/** The tag of a fenced block in which a reply proposes a rule. */
export const RULE_TAG = 'rule';

/** What the model is told along with a message that may hold something to remember. */
export const RULE_HINT = hint.trim();

const REQUEST =
  /\b(remember|memori[sz]e|don['’]?t forget|keep in mind|from now on|going forward|merke? dir|ab jetzt|recuerda|retiens|souviens|lembre|ricorda|onthoud)\b|запомни|记住|記住|覚えて|기억/i;
/** The model decides, so these only have to be likely signs of a preference, a definition or a correction. */
const SIGNS = [
  /\b(always|never|in (the )?future|next time|we prefer|I prefer)\b/i,
  /\b(we|I) (mean|call|define|count|treat|consider)\b|\b(defined|counts?) as\b|\b(means|stands for|refers to|by definition|bedeutet|significa|signifie)\b/i,
  /\bour \w+( \w+)? (is|are|starts?|ends?|runs?)\b|\ban? \w+( \w+)? is (one|someone|anyone|any|an?) /i,
  /^\s*(no|nope|wrong|actually|not quite|nein|non)\b|\b(that['’]?s|that is|this is) (wrong|not|incorrect)\b|\b(should|must) (not|exclude|include)\b|\b(is|are) [^.,]{1,30}, not\b/i
];

/** A small model would propose a rule whenever it is told how to, so it is `onlyAsked`. */
export function mayHoldRule(message: string, onlyAsked: boolean): boolean {
  const signs = onlyAsked ? [REQUEST] : [REQUEST, ...SIGNS];
  return signs.some(sign => sign.test(message));
}

/** A file of rules with a proposal at its end. A single line becomes an item of a list. */
export function withRule(file: string, proposal: string): string {
  const rule = proposal.trim();
  const isLine = !rule.includes('\n');
  const text = isLine && !/^[-*] /.test(rule) ? `- ${rule}` : rule;
  const gap =
    isLine && /^[-*] .*$(?![^])/m.test(file.trimEnd()) ? '\n' : '\n\n';
  return `${file.trimEnd()}${file.trim() && gap}${text}\n`;
}
