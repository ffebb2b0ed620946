import type { TokenLimitField } from "./schema";

/** What has to change in a call that was written for another model. */
export interface ModelRules {
  tokenLimitField: TokenLimitField | null;
  dropParams: readonly string[];
  /** Features that the model refuses and whose loss a caller would notice, so they cannot be dropped. */
  lacks: readonly string[];
  /** The model takes `temperature` or `top_p`, but not both. */
  oneSamplingParam: boolean;
}

const FAMILIES: ({ match: RegExp } & Partial<ModelRules>)[] = [
  {
    // OpenAI's reasoning models: the o-series, and GPT-5 onwards apart from its chat model.
    match: /^(o\d+(-|$)|gpt-([5-9]|[12]\d)(?!\d|-chat))/,
    tokenLimitField: "max_completion_tokens",
    dropParams: ["temperature", "top_p", "frequency_penalty", "presence_penalty", "logit_bias"],
    lacks: ["logprobs", "top_logprobs"],
  },
  {
    match: /claude-(opus-4[-.][7-9](?!\d)|[a-z]+-[5-9](?!\d))/,
    dropParams: ["temperature", "top_p", "top_k"],
  },
  { match: /claude-[a-z]+-4[-.][1-6](?!\d)/, oneSamplingParam: true },
];

interface RuleSettings {
  upstream_model: string;
  drop_params: unknown;
  token_limit_field: TokenLimitField | null;
}

export function rulesOf(model: RuleSettings): ModelRules {
  // Routers put the vendor in front: openai/gpt-5.
  const id = model.upstream_model.toLowerCase().replace(/^.*\//, "");
  const family = FAMILIES.find(({ match }) => match.test(id));
  return {
    tokenLimitField: model.token_limit_field ?? family?.tokenLimitField ?? null,
    dropParams: (model.drop_params as string[] | null) ?? family?.dropParams ?? [],
    lacks: family?.lacks ?? [],
    oneSamplingParam: family?.oneSamplingParam ?? false,
  };
}
