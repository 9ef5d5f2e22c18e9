import { blocksIn } from '../../protocol/blocks/fences';

const ANNOUNCES =
  /^\W*((first|now|next|ok(ay)?|sure)\W+)*(I('ll| will|'m going to| am going to| need to)|let('s| me| us))\b(?! (know|not|wait|leave|stop|keep|remember|use that))/i;
const OFFERS =
  /\?|\b(if|once|when|whenever|from now on|in future|next time)\b/i;
/** A message that wants to read about code, and not to have it run. */
const ASKS_TO_READ =
  /[?？]|\b(how|why|example|snippet|explain|suggest|(the|some|me) code|(not|n't|without) (run|exec|chang|edit))/i;

/** The start of a reply that is code without its fence. */
const BARE_CODE =
  /^(# cell \w|import \w[\w. ]*$|from [\w.]+ import |(print|library)\(|[a-z_]\w* (=|<-) \S*[([])/m;

interface Situation {
  /** The user's message. */
  asked: string;
  /** Whether the model has made a call for it. */
  called: boolean;
  /** The tag of a block that the model should have run. */
  language: string | undefined;
  tools: readonly string[];
}

/** Whether a reply without a call only says what the model would do. */
export function describesCall(reply: string, situation: Situation): boolean {
  const { asked, called, language, tools } = situation;
  const blocks = blocksIn(reply);
  const prose = reply.slice(0, blocks[0]?.start).replaceAll('’', "'").trim();
  const last = prose.split(/(?<=[.!?])\s+|\n+/).at(-1) ?? '';
  if (blocks.length === 0 && ANNOUNCES.test(last) && !OFFERS.test(last)) {
    return true;
  }
  if (blocks.length === 0 && reply.trim().search(BARE_CODE) === 0) {
    return !called;
  }
  if (called || ASKS_TO_READ.test(asked)) {
    return false;
  }
  return (
    blocks.some(({ tag }) => tag === language) ||
    tools.some(
      name =>
        name.includes('_') && reply.includes(name) && !asked.includes(name)
    )
  );
}
