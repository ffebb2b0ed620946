import { deleteProvider, updateProvider } from "@/lib/catalog/providers";
import { ProviderChange } from "@/lib/catalog/schema";
import { guarded } from "@/lib/dashboard/guards";
import { readJson } from "@/lib/http/read-input";

export const PATCH = guarded("admin", async ({ org, request, pathId }) => {
  const change = await readJson(request, ProviderChange);
  return Response.json(await updateProvider(org, await pathId(), change));
});

export const DELETE = guarded("admin", async ({ org, pathId }) =>
  Response.json(await deleteProvider(org, await pathId())),
);
