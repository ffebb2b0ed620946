import { guarded } from "@/lib/dashboard/guards";
import { readJson } from "@/lib/http/read-input";
import { Named } from "@/lib/organizations/schema";
import { createTemplate, listTemplates } from "@/lib/prompts/templates";

export const GET = guarded("member", async ({ org }) => Response.json(await listTemplates(org)));

export const POST = guarded("admin", async ({ org, request }) => {
  const { name } = await readJson(request, Named);
  return Response.json(await createTemplate(org, name), { status: 201 });
});
