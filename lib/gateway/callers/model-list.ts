import { modelNotFound } from "@/lib/http/gateway-error";
import { lookupName } from "@/lib/values/lookup-name";
import type { ModelRoute, OrganizationConfig } from "./config";

/** With the fields of both OpenAI's and Anthropic's lists, so that either SDK reads it. */
const describe = ({ name, provider, createdAt }: ModelRoute) => ({
  id: name,
  object: "model",
  created: Math.floor(createdAt.getTime() / 1000),
  owned_by: provider.name,
  type: "model",
  display_name: name,
  created_at: createdAt.toISOString(),
});

export function modelList({ models }: OrganizationConfig) {
  const data = [...models.values()].map(describe);
  return {
    object: "list",
    data,
    has_more: false,
    first_id: data[0]?.id ?? null,
    last_id: data.at(-1)?.id ?? null,
  };
}

export function oneModel({ models }: OrganizationConfig, name: string) {
  const model = models.get(lookupName(name));
  if (!model) throw modelNotFound(name);
  return describe(model);
}
