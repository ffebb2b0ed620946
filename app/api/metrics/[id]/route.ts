import { deleteMetric, updateMetric } from "@/lib/analysis/metric-store";
import { guarded } from "@/lib/dashboard/guards";
import { readJson } from "@/lib/http/read-input";
import { MetricChange } from "@/lib/metrics/schema";

export const PATCH = guarded("admin", async ({ org, request, pathId }) => {
  const change = await readJson(request, MetricChange);
  return Response.json(await updateMetric(org, await pathId(), change));
});

export const DELETE = guarded("admin", async ({ org, pathId }) =>
  Response.json(await deleteMetric(org, await pathId())),
);
