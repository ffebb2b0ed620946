import { guarded } from "@/lib/dashboard/guards";
import { readJson } from "@/lib/http/read-input";
import { getOrganization, updateOrganization } from "@/lib/organizations/organizations";
import { OrganizationChange } from "@/lib/organizations/schema";

export const GET = guarded("member", async ({ org }) => Response.json(await getOrganization(org)));

export const PATCH = guarded("admin", async ({ org, request }) => {
  const change = await readJson(request, OrganizationChange);
  return Response.json(await updateOrganization(org, change));
});
