import { discoverModels } from "@/lib/catalog/discover";
import { guarded } from "@/lib/dashboard/guards";
import { readJson } from "@/lib/http/read-input";
import { NoFields } from "@/lib/values/fields";

// A POST, since it makes a call with the provider's key.
export const POST = guarded("admin", async ({ services, org, request, pathId }) => {
  await readJson(request, NoFields);
  return Response.json(await discoverModels(org, await pathId(), services.gateway.listProviderModels));
});
