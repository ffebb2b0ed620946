import type { ConfigOverride } from "@/lib/ab-tests/schema";
import type { ProviderKind } from "@/lib/catalog/schema";
import { ObjectText } from "@/lib/json/object-text";
import type { ModelRoute } from "../config";
import { chat } from "../formats/chat";
import { messages } from "../formats/messages";
import { chatToMessages, messagesToChat } from "../formats/translate";
import { type Translation, Untranslatable } from "../formats/translation";
import type { WireFormat } from "../formats/wire-format";
import { Unservable } from "../gateway-error";
import type { Asked } from "./asked";
import { applySampling, applyTokenLimit, askForUsage, dropRefused, overriddenLimit } from "./parameters";
import { PROMPT_FIELDS } from "./prompt";

/** A call made ready for one model. */
export interface Attempt {
  model: ModelRoute;
  /** The provider's format. */
  format: WireFormat;
  translation: Translation | null;
  body: ObjectText;
}

/** What all of a call's attempts share. */
export interface Shaping {
  /** The caller's body with the prompt in it. */
  text: ObjectText;
  override: ConfigOverride | null;
  /** The model that the caller asked for, if the catalogue has it. */
  requested: ModelRoute | undefined;
  /** Whose stored state the call may refer to. */
  homeProviderId: string;
}

function providerSide(asked: WireFormat, kind: ProviderKind): Pick<Attempt, "format" | "translation"> | null {
  const native = kind === "simulated" ? asked === chat : asked.dialect === kind;
  if (native) return { format: asked, translation: null };
  if (asked === chat) return { format: messages, translation: chatToMessages };
  return asked === messages ? { format: chat, translation: messagesToChat } : null;
}

function translated(text: ObjectText, translation: Translation, model: ModelRoute): ObjectText {
  try {
    return ObjectText.of(translation.request(text.toString()));
  } catch (error) {
    if (!(error instanceof Untranslatable)) throw error;
    throw new Unservable("unsupported_feature", `${model.name} cannot serve this call: ${error.message}`);
  }
}

function checkMove(asked: Asked, shaping: Shaping, model: ModelRoute): void {
  const lacked = model.fit.lacks.find((field) => asked.body[field] && !model.fit.dropParams.includes(field));
  if (lacked) throw new Unservable("unsupported_feature", `${model.name} does not support ${lacked}`);
  if (model.provider.id !== shaping.homeProviderId && asked.format.holdsState?.(asked.body)) {
    throw new Unservable(
      "provider_state",
      `This call may refer to state that ${model.name}'s provider does not hold`,
    );
  }
}

/** Throws `Unservable` if the model cannot serve the call. */
export function planAttempt(asked: Asked, shaping: Shaping, model: ModelRoute): Attempt {
  const side = providerSide(asked.format, model.provider.kind);
  if (!side)
    throw new Unservable("unsupported_endpoint", `${model.name} cannot serve /v1${asked.format.path}`);
  const { format, translation } = side;
  const { override } = shaping;
  // A caller that chose the model itself has written its call for it.
  const moved = model !== shaping.requested;
  if (moved) checkMove(asked, shaping, model);

  let body = shaping.text.copy();
  for (const field of PROMPT_FIELDS) body.delete(field);
  if (translation) {
    // What is about to be replaced or dropped must not be the reason that translation fails.
    for (const field of Object.keys(override ?? {}))
      if (!asked.format.tokenLimitFields.includes(field)) body.delete(field);
    if (moved) dropRefused(body, model.fit, override);
    body = translated(body, translation, model);
  }
  body.set("model", model.upstreamModel);
  applySampling(body, format, override);
  if (moved || translation || overriddenLimit(override) !== undefined)
    applyTokenLimit(body, format, model.fit, override);
  if (moved) dropRefused(body, model.fit, override);
  if (asked.stream && format.stream?.completionStyle && !model.fit.dropParams.includes("stream_options"))
    askForUsage(body);
  return { model, format, translation, body };
}
