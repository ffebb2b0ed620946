import { signedIn } from "@/lib/dashboard/guards";
import { readJson } from "@/lib/http/read-input";
import { createOrganization, listMemberships } from "@/lib/organizations/organizations";
import { Named } from "@/lib/organizations/schema";

export const GET = signedIn(async ({ services, user }) =>
  Response.json(await listMemberships(services, user)),
);

export const POST = signedIn(async ({ services, user, request }) => {
  const { name } = await readJson(request, Named);
  return Response.json(await createOrganization(services, user, name), { status: 201 });
});
