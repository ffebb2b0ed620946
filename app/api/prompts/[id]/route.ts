import { guarded } from "@/lib/dashboard/guards";
import { readJson } from "@/lib/http/read-input";
import { TemplateChange } from "@/lib/prompts/schema";
import { deleteTemplate, updateTemplate } from "@/lib/prompts/templates";

export const PATCH = guarded("admin", async ({ org, request, pathId }) => {
  const change = await readJson(request, TemplateChange);
  return Response.json(await updateTemplate(org, await pathId(), change));
});

export const DELETE = guarded("admin", async ({ org, pathId }) =>
  Response.json(await deleteTemplate(org, await pathId())),
);
