import { signedIn } from "@/lib/http/guards";
import { readJson } from "@/lib/http/read-input";
import { acceptInvitation } from "@/lib/organizations/invitations";
import { InvitationToken } from "@/lib/organizations/schema";

export const POST = signedIn(async ({ user, request }) => {
  const { token } = await readJson(request, InvitationToken);
  return Response.json(await acceptInvitation(user, token));
});
