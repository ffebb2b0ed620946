import { open } from "@/lib/dashboard/guards";
import { readJson } from "@/lib/http/read-input";
import { previewInvitation } from "@/lib/organizations/invitations";
import { InvitationToken } from "@/lib/organizations/schema";

export const POST = open(async ({ services, request }) => {
  const { token } = await readJson(request, InvitationToken);
  return Response.json(await previewInvitation(services, token));
});
