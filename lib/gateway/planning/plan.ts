import { overrideRefusal } from "@/lib/ab-tests/schema";
import type { OrganizationConfig, Prompt, RoutedVariant } from "../config";
import { invalidRequest, modelNotFound, Unservable } from "../gateway-error";
import type { Asked } from "./asked";
import { type Attempt, planAttempt, type Shaping } from "./attempt";
import { promptFor } from "./prompt";

/** How a call will be served. */
export interface Plan {
  first: Attempt;
  shaping: Shaping;
  prompt: Prompt | null;
}

interface Assigned {
  variant: RoutedVariant;
  control: RoutedVariant;
}

/** Plans a call as a variant would serve it, or as it was sent. Throws `Unservable` where that cannot be done. */
export function planCall(asked: Asked, config: OrganizationConfig, assigned: Assigned | null): Plan {
  const variant = assigned?.variant;
  const refusal = overrideRefusal(variant?.override);
  if (refusal) throw invalidRequest(refusal);

  const requested = config.models.get(asked.lookupName);
  const model = variant ? config.models.get(variant.model) : requested;
  if (!model) throw modelNotFound(variant?.model ?? asked.model);
  const home = requested ?? config.models.get(assigned?.control.model ?? "") ?? model;

  const prompt = promptFor(asked, config, variant?.prompt ?? null);
  const text = prompt ? asked.text.copy() : asked.text;
  if (prompt) asked.format.injectPrompt(text, asked.body, prompt.content, prompt.mode);

  const shaping = { text, override: variant?.override ?? null, requested, homeProviderId: home.provider.id };
  return { first: planAttempt(asked, shaping, model), shaping, prompt };
}

/** Each fallback that can serve the call, planned only when its turn comes. */
export function* fallbacksOf(asked: Asked, { first, shaping }: Plan): Generator<Attempt> {
  for (const model of first.model.fallbacks) {
    try {
      yield planAttempt(asked, shaping, model);
    } catch (error) {
      if (!(error instanceof Unservable)) throw error;
    }
  }
}
