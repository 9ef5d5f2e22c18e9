/** How an endpoint departs from plain Chat Completions. */
export interface Quirks {
  refusesUsageOption?: true;
  refusesReasoning?: true;
  refusesImages?: true;
  /** Every earlier reply must carry `reasoning_content`, if only an empty one. */
  needsReasoning?: true;
  /** Tools work only with `reasoning_effort: "none"`. */
  needsReasoningOff?: true;
  /** The first call of every earlier reply must carry a thought signature. */
  needsSignatures?: true;
  /** Call ids must be nine letters or digits. */
  needsShortIds?: true;
  /** A user message may not directly follow a tool's result. */
  needsReplyAfterResults?: true;
}

const BY_PROVIDER: Record<string, Quirks> = {
  deepseek: { needsReasoning: true },
  gemini: { needsSignatures: true },
  groq: { refusesReasoning: true },
  mistral: {
    refusesUsageOption: true,
    needsShortIds: true,
    needsReplyAfterResults: true
  }
};

/** A gateway hides which provider is behind it, so a refusal is the only sign of these. */
const SYMPTOMS: [keyof Quirks, RegExp][] = [
  ['refusesUsageOption', /stream_options|include_usage/],
  ['needsReasoningOff', /tools with reasoning_effort/i],
  ['needsReasoning', /reasoning_content.{0,80}(passed back|missing)/i],
  ['needsSignatures', /missing.{0,20}thought_signature/i],
  ['needsShortIds', /tool call id.{0,120}length of 9/i],
  ['needsReplyAfterResults', /role .{0,2}user.{0,2} after role .{0,2}tool/i],
  [
    'refusesReasoning',
    /^(?=.*reasoning(?!_effort))(?=.*(unsupported|unknown|unrecognized|not permitted|not allowed|extra_forbidden))/is
  ],
  ['refusesImages', /\bimages?\b|image_url|multimodal/i]
];

export function quirksOf(provider: string): Quirks {
  return { ...BY_PROVIDER[provider] };
}

/** The quirks that the body of a refusal points to. */
export function quirksShownBy(refusal: string): (keyof Quirks)[] {
  return SYMPTOMS.filter(([, symptom]) => symptom.test(refusal)).map(
    ([quirk]) => quirk
  );
}
