import { guarded } from "@/lib/http/guards";
import { readJson } from "@/lib/http/read-input";
import { createProvider, listProviders } from "@/lib/catalog/providers";
import { ProviderDraft } from "@/lib/catalog/schema";

export const GET = guarded("member", async ({ org }) => Response.json(await listProviders(org)));

export const POST = guarded("admin", async ({ org, request }) => {
  const draft = await readJson(request, ProviderDraft);
  return Response.json(await createProvider(org, draft), { status: 201 });
});
