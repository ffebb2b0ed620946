import { guarded } from "@/lib/http/guards";
import { listMembers } from "@/lib/organizations/members";

export const GET = guarded("member", async ({ org }) => Response.json(await listMembers(org)));
