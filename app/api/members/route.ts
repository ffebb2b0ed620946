import { guarded } from "@/lib/dashboard/guards";
import { listMembers } from "@/lib/organizations/members";

export const GET = guarded("member", async ({ org }) => Response.json(await listMembers(org)));
