import type { ProviderKind } from "@/lib/catalog/schema";
import { chat } from "@/lib/formats/chat";
import { messages } from "@/lib/formats/messages";
import { chatToMessages, messagesToChat } from "@/lib/formats/translate";
import { type Translation, Untranslatable } from "@/lib/formats/translation";
import { Unservable } from "@/lib/formats/unservable";
import type { WireFormat } from "@/lib/formats/wire-format";
import { ObjectText } from "@/lib/json/object-text";
import { BadJson } from "@/lib/json/scan";
import type { ConfigOverride } from "@/lib/stored-tests/schema";
import type { ModelRoute, Prompt } from "../callers/config";
import type { CallRequest } from "./call-request";
import { applySampling, applyTokenLimit, askForUsage, dropRefused, overriddenLimit } from "./parameters";
import { PROMPT_FIELDS } from "./prompt";

/** A call made ready for one model. */
export interface Attempt {
  model: ModelRoute;
  /** The provider's format. */
  format: WireFormat;
  translation: Translation | null;
  /** Null once it has been sent. */
  body: ObjectText | null;
}

/** What all of a call's attempts share. */
export interface SharedParts {
  /** With its slots filled. */
  prompt: Prompt | null;
  override: ConfigOverride | null;
  /** The model that the caller asked for, if the catalogue has it. */
  requested: ModelRoute | undefined;
  /** Whose stored state the call may refer to. */
  homeProviderId: string;
}

function providerSide(
  request: WireFormat,
  kind: ProviderKind,
): Pick<Attempt, "format" | "translation"> | null {
  const native = kind === "simulated" ? request === chat : request.dialect === kind;
  if (native) return { format: request, translation: null };
  if (request === chat) return { format: messages, translation: chatToMessages };
  return request === messages ? { format: chat, translation: messagesToChat } : null;
}

function translated(text: ObjectText, translation: Translation, model: ModelRoute): ObjectText {
  try {
    return ObjectText.of(translation.request(text.toString()));
  } catch (error) {
    // JSON inside the body, such as a tool's arguments, is first read here.
    if (!(error instanceof Untranslatable || error instanceof BadJson)) throw error;
    throw new Unservable("unsupported_feature", `${model.name} cannot serve this call: ${error.message}`);
  }
}

function checkMove(request: CallRequest, shared: SharedParts, model: ModelRoute): void {
  const lacked = model.rules.lacks.find(
    (field) => request.body[field] && !model.rules.dropParams.includes(field),
  );
  if (lacked) throw new Unservable("unsupported_feature", `${model.name} does not support ${lacked}`);
  if (model.provider.id !== shared.homeProviderId && request.format.holdsState?.(request.body)) {
    throw new Unservable(
      "provider_state",
      `This call may refer to state that ${model.name}'s provider does not hold`,
    );
  }
}

/** Throws `Unservable` if the model cannot serve the call. */
export function planAttempt(
  request: CallRequest,
  shared: SharedParts,
  model: ModelRoute,
): Attempt & { body: ObjectText } {
  let body = request.text.copy();
  if (shared.prompt)
    request.format.injectPrompt(body, request.body, shared.prompt.content, shared.prompt.mode);

  const side = providerSide(request.format, model.provider.kind);
  if (!side)
    throw new Unservable("unsupported_endpoint", `${model.name} cannot serve /v1${request.format.path}`);
  const { format, translation } = side;
  const { override } = shared;
  // A caller that chose the model itself has written its call for it.
  const moved = model !== shared.requested;
  if (moved) checkMove(request, shared, model);

  for (const field of PROMPT_FIELDS) body.delete(field);
  if (translation) {
    // What is about to be replaced or dropped must not be the reason that translation fails.
    for (const field of Object.keys(override ?? {}))
      if (!request.format.tokenLimitFields.includes(field)) body.delete(field);
    if (moved) dropRefused(body, model.rules, override);
    body = translated(body, translation, model);
  }
  body.set("model", model.upstreamModel);
  applySampling(body, format, override);
  if (moved || translation || overriddenLimit(override) !== undefined)
    applyTokenLimit(body, format, model.rules, override);
  if (moved) dropRefused(body, model.rules, override);
  if (request.stream && format.stream?.completionStyle && !model.rules.dropParams.includes("stream_options"))
    askForUsage(body);
  return { model, format, translation, body };
}
