import { createProvider, listProviders } from "@/lib/catalog/providers";
import { ProviderDraft } from "@/lib/catalog/schema";
import { guarded } from "@/lib/dashboard/guards";
import { readJson } from "@/lib/http/read-input";

export const GET = guarded("member", async ({ org }) => Response.json(await listProviders(org)));

export const POST = guarded("admin", async ({ org, request }) => {
  const draft = await readJson(request, ProviderDraft);
  return Response.json(await createProvider(org, draft), { status: 201 });
});
