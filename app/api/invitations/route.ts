import { guarded } from "@/lib/dashboard/guards";
import { readJson } from "@/lib/http/read-input";
import { invite, listInvitations } from "@/lib/organizations/invitations";
import { InvitationDraft } from "@/lib/organizations/schema";

export const GET = guarded("member", async ({ org }) => Response.json(await listInvitations(org)));

export const POST = guarded("admin", async ({ org, request }) => {
  const draft = await readJson(request, InvitationDraft);
  return Response.json(await invite(org, draft), { status: 201 });
});
