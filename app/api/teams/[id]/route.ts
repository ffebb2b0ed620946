import { guarded } from "@/lib/dashboard/guards";
import { readJson } from "@/lib/http/read-input";
import { Named } from "@/lib/organizations/schema";
import { deleteTeam, renameTeam } from "@/lib/organizations/teams";

export const PATCH = guarded("admin", async ({ org, request, pathId }) => {
  const { name } = await readJson(request, Named);
  return Response.json(await renameTeam(org, await pathId(), name));
});

export const DELETE = guarded("admin", async ({ org, pathId }) =>
  Response.json(await deleteTeam(org, await pathId())),
);
