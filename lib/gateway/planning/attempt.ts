import { HOST_RULES } from "@/lib/catalog/host-rules";
import { isPortable } from "@/lib/formats/features";
import { codecOf, translationOf } from "@/lib/formats/translate";
import { Draft } from "@/lib/formats/translate/draft";
import { fitBody, overridesSampling } from "@/lib/formats/translate/fit-settings";
import type { Fitting } from "@/lib/formats/translate/fitting";
import type { Retouch, Translation } from "@/lib/formats/translation";
import type { WireFormat } from "@/lib/formats/wire-format";
import type { ObjectText } from "@/lib/json/object-text";
import { stringOf } from "@/lib/json/values";
import type { ModelRoute } from "../callers/config";
import type { CallRequest, Envelope } from "./call-request";
import { fittingFor } from "./fitting";
import { PROMPT_FIELDS } from "./prompt";
import { providerFormat, type SharedParts } from "./servable";
import { allowChangedHistory } from "./thinking-binding";

/** The last version of Anthropic's API that has `temperature` and `top_p`. */
const VERSION_WITH_SAMPLING = "2023-06-01";

/** A call made ready for one model. */
export interface Attempt {
  model: ModelRoute;
  /** The provider's format. */
  format: WireFormat;
  /** Null once it has been sent. */
  body: ObjectText | null;
  forwarded: Envelope["forwarded"];
  /** The one that is asked of the provider. */
  serviceTier: string | null;
  /** The caller's fields that were changed or left out. */
  adapted: string[];
  /** Null if the reply passes through. */
  translation: Translation | null;
  /** Makes the retouch for one reply that passes through, if it needs any. */
  retouch: (() => Retouch) | null;
  /** The turn is to be kept. Never under ids from a server that stores nothing, since those may repeat. */
  isKept: boolean;
}

function forwardedTo(
  model: ModelRoute,
  request: CallRequest,
  { home }: SharedParts,
  fit: Fitting,
): Envelope["forwarded"] {
  if (fit.translated) return { headers: {}, query: "" };
  const { forwarded } = request.envelope;
  if (!fit.rewrites && !fit.override) return forwarded;
  const headers = { ...forwarded.headers };
  if (headers["anthropic-version"] && overridesSampling(fit.override))
    headers["anthropic-version"] = VERSION_WITH_SAMPLING;
  // Bedrock refuses a beta that it does not have.
  if (model.provider.host === "bedrock" && home.provider.host !== "bedrock") {
    delete headers["anthropic-beta"];
    headers["anthropic-version"] &&= VERSION_WITH_SAMPLING;
  }
  return { headers, query: forwarded.query };
}

function bodyFor(
  request: CallRequest,
  shared: SharedParts,
  model: ModelRoute,
  format: WireFormat,
  fit: Fitting,
): Draft {
  const written = fit.translated ? codecOf(format).writeCall?.(fit) : undefined;
  const body = written
    ? new Draft({ model: null, stream: request.body.stream ?? undefined, ...written }, null)
    : new Draft(request.body, request.text);
  for (const field of PROMPT_FIELDS) body.delete(field);
  body.set("model", model.upstreamModel);
  if (!written && keepsInstead(model, shared)) body.set("store", false);
  if (
    request.stream &&
    format.stream?.completionStyle &&
    ![...model.rules.dropParams, ...model.rules.refuses].includes("stream_options")
  )
    body.setIn("stream_options", "include_usage", true);
  fitBody(body, format, fit, codecOf(format).fitCall);
  return body;
}

/** Whether Splitlane alone keeps the turn, and the provider is not to. */
const keepsInstead = (model: ModelRoute, { keepHours, home }: SharedParts) =>
  keepHours > 0 &&
  (model.provider.id !== home.provider.id || HOST_RULES[model.provider.host].responses !== "stored");

function adaptedFields(request: CallRequest, { keepHours }: SharedParts, fit: Fitting): string[] {
  if (fit.adapted.size === 0 && !fit.translated) return [];
  const { fieldNames } = codecOf(request.format);
  const fields = [...fit.adapted].map((name) => fieldNames?.[name] ?? name);
  if (fit.translated) fields.push(...fit.call.leftOut);
  if (fit.translated && keepHours === 0 && request.features.includes("stored:store")) fields.push("store");
  return [...new Set(fields)].sort();
}

/** Writes the one body that the model gets. Throws `Unservable` if the model cannot serve the call. */
export function planAttempt(
  request: CallRequest,
  shared: SharedParts,
  model: ModelRoute,
): Attempt & { body: ObjectText } {
  const format = providerFormat(model, request, shared);
  const fit = fittingFor(request, shared, model, format !== request.format);
  const draft = bodyFor(request, shared, model, format, fit);
  const forwarded = allowChangedHistory(draft, fit, model, forwardedTo(model, request, shared, fit));
  const body = draft.toText(request.text.spellingsOf(request.body));
  // A translated call has the prompt in it already.
  const prompt = fit.translated ? null : shared.prompt;
  if (prompt || fit.instructions.length > 0) {
    const content = [...(prompt ? [prompt.content] : []), ...fit.instructions].join("\n\n");
    format.injectPrompt(body, draft.values, content, prompt?.mode ?? "prepend");
  }

  const { maker, shape, rules } = fit;
  const { wishes } = fit.call;
  if (wishes.echo && shared.keepHours > 0)
    Object.assign(wishes.echo, { store: true, previous_response_id: request.restored?.previousId });
  const context = {
    requestId: request.id,
    at: request.at,
    model: request.model,
    wishes,
    shape,
    maker,
    rules,
  };
  // A reply in the caller's own format is written anew only if it must be, and if nothing of it would be lost.
  const rewritesReply =
    fit.translated || ((shape.bareJson || keepsInstead(model, shared)) && request.features.every(isPortable));
  const { retouch } = codecOf(format);
  return {
    model,
    format,
    body,
    forwarded,
    serviceTier: stringOf(draft.get("service_tier")),
    adapted: adaptedFields(request, shared, fit),
    translation: rewritesReply ? translationOf(codecOf(format), codecOf(request.format), context) : null,
    retouch: retouch && !rewritesReply && !maker.isHome ? () => retouch(context) : null,
    isKept: shared.keepHours > 0 && (rewritesReply || !keepsInstead(model, shared)),
  };
}
