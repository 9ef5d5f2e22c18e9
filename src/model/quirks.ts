/** How an endpoint departs from the plain form of its API. */
export interface Quirks {
  refusesUsageOption?: true;
  refusesReasoning?: true;
  refusesEffort?: true;
  refusesTemperature?: true;
  /** OpenAI gives summaries of reasoning only to verified organisations. */
  refusesSummaries?: true;
  refusesEncryptedReasoning?: true;
  /** Every earlier reply must carry `reasoning_content`, if only an empty one. */
  needsReasoning?: true;
  /** Tools work only with `reasoning_effort: "none"`. */
  needsReasoningOff?: true;
  /** The effort goes in `reasoning.effort`. */
  needsNestedEffort?: true;
  /** Reasoning is turned off by `thinking`, and not by an effort. */
  needsThinkingSwitch?: true;
  /** An older Claude takes a number of tokens to think with, in place of an effort. */
  needsThinkingBudget?: true;
  /** The first call of every earlier reply must carry a thought signature. */
  needsSignatures?: true;
  /** Call ids must be nine letters or digits. */
  needsShortIds?: true;
  /** A user message may not directly follow a tool's result. */
  needsReplyAfterResults?: true;
  /** The output limit is `max_completion_tokens`, and not `max_tokens`. */
  needsCompletionCap?: true;
  /** Only a part of JSON Schema is understood. */
  needsPlainSchemas?: true;
  /** A Claude model behind it caches nothing without `cache_control`. */
  needsCacheMark?: true;
  /** It can report how much of the prompt it has read. */
  reportsProgress?: true;
  /** Thinking is turned off through `chat_template_kwargs`. */
  takesTemplateOptions?: true;
  /** The model thinks whether or not it is asked to, and that counts against the output limit. */
  thinksFirst?: true;
  /** The output limit that the account's credit can pay for. It holds for one request. */
  affordableCap?: number;
  /** The highest output limit that it takes. */
  highestCap?: number;
}

/** A gateway hides which provider is behind it, and models differ, so a refusal is the only sign of these. */
const SYMPTOMS: [
  Exclude<keyof Quirks, 'highestCap' | 'affordableCap'>,
  RegExp
][] = [
  ['refusesUsageOption', /stream_options|include_usage/],
  ['refusesTemperature', /temperature|sampling parameter/i],
  ['needsCompletionCap', /use .{0,2}max_completion_tokens/i],
  ['needsReasoningOff', /tools with reasoning_effort/i],
  ['needsReasoning', /reasoning_content.{0,80}(passed back|missing)/i],
  ['needsSignatures', /missing.{0,20}thought_signature/i],
  ['needsShortIds', /tool call id.{0,120}length of 9/i],
  ['needsReplyAfterResults', /role .{0,2}user.{0,2} after role .{0,2}tool/i],
  ['needsPlainSchemas', /function_declarations/],
  ['refusesSummaries', /reasoning[. ]summar/i],
  ['refusesEncryptedReasoning', /encrypted content is not supported/i],
  ['needsThinkingBudget', /adaptive|effort parameter|output_config/i],
  ['refusesEffort', /effort|thinking\.type|not support thinking|think value/i],
  [
    'refusesReasoning',
    /^(?=.*reasoning(?![._]effort))(?=.*(unsupported|unknown|unrecognized|not permitted|not allowed|extra_forbidden))/is
  ]
];

const HIGHEST_CAP =
  /max_tokens: \d+ (?:>|\\u003e) (\d+)|supports at most (\d+) completion tokens/;

const AFFORDABLE_CAP = /can only afford (\d+)/;
const SMALLEST_USEFUL_CAP = 256;

/** The quirks that the body of a refusal points to, the likeliest first. */
export function quirksShownBy(refusal: string, known: Quirks): Quirks[] {
  const [, anthropic, openai] = HIGHEST_CAP.exec(refusal) ?? [];
  const highestCap = Number(anthropic ?? openai);
  const affordableCap = Number(AFFORDABLE_CAP.exec(refusal)?.[1]);
  const affords =
    affordableCap >= SMALLEST_USEFUL_CAP &&
    affordableCap < (known.affordableCap ?? Infinity);
  return [
    ...(affords ? [{ affordableCap }] : []),
    ...(highestCap > 0 ? [{ highestCap }] : []),
    ...SYMPTOMS.filter(([, symptom]) => symptom.test(refusal)).map(
      ([quirk]) => ({ [quirk]: true })
    )
  ];
}
