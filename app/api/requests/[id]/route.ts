import { guarded } from "@/lib/dashboard/guards";
import { getRequest } from "@/lib/requests/log";

export const GET = guarded("member", async ({ org, pathId }) =>
  Response.json(await getRequest(org, await pathId())),
);
