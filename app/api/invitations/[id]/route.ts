import { guarded } from "@/lib/dashboard/guards";
import { withdrawInvitation } from "@/lib/organizations/invitations";

export const DELETE = guarded("admin", async ({ org, pathId }) =>
  Response.json(await withdrawInvitation(org, await pathId())),
);
