import { guarded } from "@/lib/dashboard/guards";
import { readQuery } from "@/lib/http/read-input";
import { readAnalytics } from "@/lib/usage/analytics";
import { AnalyticsQuery } from "@/lib/usage/schema";

export const GET = guarded("member", async ({ org, request }) =>
  Response.json(await readAnalytics(org, readQuery(request, AnalyticsQuery))),
);
