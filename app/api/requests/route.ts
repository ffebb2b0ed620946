import { guarded } from "@/lib/http/guards";
import { readQuery } from "@/lib/http/read-input";
import { listRequests } from "@/lib/requests/log";
import { RequestsQuery } from "@/lib/requests/schema";

export const GET = guarded("member", async ({ org, request }) =>
  Response.json(await listRequests(org.id, readQuery(request, RequestsQuery))),
);
