import { createModel, listModels } from "@/lib/catalog/models";
import { ModelDraft } from "@/lib/catalog/schema";
import { guarded } from "@/lib/dashboard/guards";
import { readJson } from "@/lib/http/read-input";

export const GET = guarded("member", async ({ org }) => Response.json(await listModels(org)));

export const POST = guarded("admin", async ({ org, request }) => {
  const draft = await readJson(request, ModelDraft);
  return Response.json(await createModel(org, draft), { status: 201 });
});
