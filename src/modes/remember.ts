import hint from './built-in/remember.md';

/** The tag of a fenced block in which a reply proposes a rule. */
export const RULE_TAG = 'rule';

/** What the model is told along with a message that may hold something to remember. */
export const RULE_HINT = hint.trim();

/** The model decides, so these only have to be likely signs: of asking to remember, defining and correcting. */
const SIGNS = [
  /\b(remember|memori[sz]e|don'?t forget|keep in mind|note that|from now on|in (the )?future|going forward|next time|always|never)\b/i,
  /\b(we|I) (mean|call|define|count|treat|consider|use)\b|\bmeans\b|\b(defined|counts?) as\b|\b(stands for|refers to|by definition|our \w+( \w+)? (is|are|starts?|ends?|runs?))\b/i,
  /^\s*(no|nope|wrong|actually|not quite)\b[,.:!—-]|\b(that'?s|that is|this is) (wrong|not|incorrect)\b|\bshould (be|not|exclude|include)\b|\b(is|are) in \w+, not\b/i,
  /\b(merke? dir|ab jetzt|bedeutet|recuerda|significa|retiens|souviens|signifie|lembre|ricorda|onthoud)\b|запомни|记住|記住|覚えて|기억/i
];

export function mayHoldRule(message: string): boolean {
  // A message with a block of its own, such as that of /init, has the instructions already.
  return (
    !message.includes('```' + RULE_TAG) &&
    SIGNS.some(sign => sign.test(message))
  );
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
