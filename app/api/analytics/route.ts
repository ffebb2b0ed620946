import { readAnalytics } from "@/lib/analytics/analytics";
import { AnalyticsQuery } from "@/lib/analytics/schema";
import { guarded } from "@/lib/http/guards";
import { readQuery } from "@/lib/http/read-input";

export const GET = guarded("member", async ({ org, request }) =>
  Response.json(await readAnalytics(org.id, readQuery(request, AnalyticsQuery))),
);
