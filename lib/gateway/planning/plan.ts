import { invalidRequest, modelNotFound } from "@/lib/http/gateway-error";
import { overrideRefusal } from "@/lib/stored-tests/schema";
import type { ModelRoute, OrganizationConfig, RoutedVariant } from "../callers/config";
import { type Attempt, planAttempt, type SharedParts } from "./attempt";
import type { CallRequest } from "./call-request";
import { promptFor } from "./prompt";

/** How a call will be served. */
export interface Plan {
  request: CallRequest;
  first: Attempt;
  /** The models to try, in turn, if the first fails. */
  fallbacks: readonly ModelRoute[];
  shared: SharedParts;
}

interface Assigned {
  variant: RoutedVariant;
  control: RoutedVariant;
}

/** Plans a call as a variant would serve it, or as it was sent. Throws `Unservable` where that cannot be done. */
export function planCall(request: CallRequest, config: OrganizationConfig, assigned: Assigned | null): Plan {
  const variant = assigned?.variant;
  const refusal = overrideRefusal(variant?.override);
  if (refusal) throw invalidRequest(refusal);

  const requested = config.models.get(request.lookupName);
  const model = variant ? config.models.get(variant.model) : requested;
  if (!model) throw modelNotFound(variant?.model ?? request.model);
  const home = requested ?? config.models.get(assigned?.control.model ?? "") ?? model;

  const prompt = promptFor(request, config, variant?.prompt ?? null);
  const shared = { prompt, override: variant?.override ?? null, requested, homeProviderId: home.provider.id };
  return { request, first: planAttempt(request, shared, model), fallbacks: model.fallbacks, shared };
}

/** Each fallback that can serve the call, planned only when its turn comes. */
export function* fallbacksOf({ request, fallbacks, shared }: Plan): Generator<Attempt, void> {
  for (const model of fallbacks) {
    try {
      yield planAttempt(request, shared, model);
    } catch {
      // The call has been sent by now and must get its row, so whatever the cause, this model is passed over.
    }
  }
}
