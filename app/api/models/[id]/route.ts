import { guarded } from "@/lib/http/guards";
import { readJson } from "@/lib/http/read-input";
import { deleteModel, updateModel } from "@/lib/catalog/models";
import { ModelChange } from "@/lib/catalog/schema";

export const PATCH = guarded("admin", async ({ org, request, pathId }) => {
  const change = await readJson(request, ModelChange);
  return Response.json(await updateModel(org, await pathId(), change));
});

export const DELETE = guarded("admin", async ({ org, pathId }) =>
  Response.json(await deleteModel(org, await pathId())),
);
