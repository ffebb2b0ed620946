import { guarded } from "@/lib/dashboard/guards";
import { readQuery } from "@/lib/http/read-input";
import { listRequests } from "@/lib/requests/log";
import { RequestsQuery } from "@/lib/requests/schema";

export const GET = guarded("member", async ({ org, request }) =>
  Response.json(await listRequests(org, readQuery(request, RequestsQuery))),
);
