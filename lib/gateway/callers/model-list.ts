import { GatewayError, modelNotFound } from "@/lib/http/gateway-error";
import { lookupName } from "@/lib/values/lookup-name";
import type { Caller, ListedModel } from "./config";

/** With the fields of both OpenAI's and Anthropic's lists, so that either SDK reads it. */
const describe = ({ name, providerName, createdAt }: ListedModel) => ({
  id: name,
  object: "model",
  created: Math.floor(createdAt.getTime() / 1000),
  owned_by: providerName,
  type: "model",
  display_name: name,
  created_at: createdAt.toISOString(),
});

const mayAskFor = ({ models }: Caller, name: string) => models === null || models.includes(lookupName(name));

/** Only what a call asks for is limited. A variant or a fallback may serve it with any model. */
export function requireAllowed(caller: Caller, name: string): void {
  if (!mayAskFor(caller, name))
    throw new GatewayError(
      "model_not_allowed",
      `This key may not ask for ${name}. GET /v1/models lists the models that it may.`,
    );
}

export function modelList(caller: Caller) {
  const data = caller.config.models
    .list()
    .filter(({ name }) => mayAskFor(caller, name))
    .map(describe);
  return {
    object: "list",
    data,
    has_more: false,
    first_id: data[0]?.id ?? null,
    last_id: data.at(-1)?.id ?? null,
  };
}

export function oneModel(caller: Caller, name: string) {
  const model = mayAskFor(caller, name) && caller.config.models.get(lookupName(name));
  if (!model) throw modelNotFound(name);
  return describe({ ...model, providerName: model.provider.name });
}
