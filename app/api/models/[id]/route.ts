import { deleteModel, updateModel } from "@/lib/catalog/models";
import { ModelChange } from "@/lib/catalog/schema";
import { guarded } from "@/lib/dashboard/guards";
import { readJson } from "@/lib/http/read-input";

export const PATCH = guarded("admin", async ({ org, request, pathId }) => {
  const change = await readJson(request, ModelChange);
  return Response.json(await updateModel(org, await pathId(), change));
});

export const DELETE = guarded("admin", async ({ org, pathId }) =>
  Response.json(await deleteModel(org, await pathId())),
);
