import { discoverModels } from "@/lib/catalog/discover";
import { NoFields } from "@/lib/fields";
import { guarded } from "@/lib/http/guards";
import { readJson } from "@/lib/http/read-input";

// A POST, since it makes a call with the provider's key.
export const POST = guarded("admin", async ({ org, request, pathId }) => {
  await readJson(request, NoFields);
  return Response.json(await discoverModels(org, await pathId()));
});
