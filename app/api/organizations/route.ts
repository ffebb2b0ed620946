import { signedIn } from "@/lib/http/guards";
import { readJson } from "@/lib/http/read-input";
import { createOrganization, listMemberships } from "@/lib/organizations/organizations";
import { Named } from "@/lib/organizations/schema";

export const GET = signedIn(async ({ user }) => Response.json(await listMemberships(user)));

export const POST = signedIn(async ({ user, request }) => {
  const { name } = await readJson(request, Named);
  return Response.json(await createOrganization(user, name), { status: 201 });
});
