import { guarded } from "@/lib/dashboard/guards";
import { readJson } from "@/lib/http/read-input";
import { Named } from "@/lib/organizations/schema";
import { createTeam, listTeams } from "@/lib/organizations/teams";

export const GET = guarded("member", async ({ org }) => Response.json(await listTeams(org)));

export const POST = guarded("admin", async ({ org, request }) => {
  const { name } = await readJson(request, Named);
  return Response.json(await createTeam(org, name), { status: 201 });
});
