import { createMetric, listMetrics } from "@/lib/analysis/metric-store";
import { guarded } from "@/lib/dashboard/guards";
import { readJson } from "@/lib/http/read-input";
import { MetricDraft } from "@/lib/metrics/schema";

export const GET = guarded("member", async ({ org }) => Response.json(await listMetrics(org)));

export const POST = guarded("admin", async ({ org, request }) => {
  const draft = await readJson(request, MetricDraft);
  return Response.json(await createMetric(org, draft), { status: 201 });
});
