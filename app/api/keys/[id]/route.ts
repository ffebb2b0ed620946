import { guarded } from "@/lib/dashboard/guards";
import { readJson } from "@/lib/http/read-input";
import { revokeKey, updateKey } from "@/lib/keys/keys";
import { KeyChange } from "@/lib/keys/schema";

export const PATCH = guarded("admin", async ({ org, request, pathId }) => {
  const change = await readJson(request, KeyChange);
  return Response.json(await updateKey(org, await pathId(), change));
});

export const DELETE = guarded("admin", async ({ org, pathId }) =>
  Response.json(await revokeKey(org, await pathId())),
);
