import { signedIn } from "@/lib/dashboard/guards";
import { readJson } from "@/lib/http/read-input";
import { acceptInvitation } from "@/lib/organizations/invitations";
import { InvitationToken } from "@/lib/organizations/schema";

export const POST = signedIn(async ({ services, user, request }) => {
  const { token } = await readJson(request, InvitationToken);
  return Response.json(await acceptInvitation(services, user, token));
});
