const SUBJECT = String.raw`\b(?:inputs?|prompt|context|conversation|messages|request|sequence|total)\b(?![.[]\w)`;
const EXCESS = String.raw`exceed|too (?:long|large|big|many)|(?:longer|larger|greater|more) than|over the (?:limit|maximum)|overflow|(?:not|n't) fit|must (?:be <=|(?:be|have) less than)`;
const MEASURE = /token|length|context|window|too long/i;

/** Every server has its own words, but they all say that the input is in excess of a measure. */
const IN_WORDS = new RegExp(
  `${SUBJECT}.{0,100}(?:${EXCESS})|(?:${EXCESS}).{0,60}${SUBJECT}`,
  'i'
);

const BY_NAME =
  /context_(length|window)_exceeded|exceed_context_size|request_too_large|request too large|too large for model|tokens_limit_reached|maximum (context|prompt|model) (length|size)|context (window|length) (is full|of only)|reduce the length of|range of input length|model token limit|too many (input )?tokens|上下文.{0,20}超|超.{0,20}(上下文|最大长度)/i;

/** Limits on one field or on the rate, against which a shorter conversation is no help. */
const OTHER_LIMIT =
  /string too long|array too long|image.{0,40}(exceed|too large)|per (minute|day|hour)|rate.limit|throttl|please wait|timed? ?out|deadline/i;

/** Whether a refusal says that the request does not fit the context window. */
export function isOverflow(refusal: string): boolean {
  return (
    !OTHER_LIMIT.test(refusal) &&
    (BY_NAME.test(refusal) || (IN_WORDS.test(refusal) && MEASURE.test(refusal)))
  );
}
