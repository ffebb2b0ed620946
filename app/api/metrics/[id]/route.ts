import { guarded } from "@/lib/http/guards";
import { readJson } from "@/lib/http/read-input";
import { MetricChange } from "@/lib/analysis/metric-schema";
import { deleteMetric, updateMetric } from "@/lib/analysis/metric-store";

export const PATCH = guarded("admin", async ({ org, request, pathId }) => {
  const change = await readJson(request, MetricChange);
  return Response.json(await updateMetric(org, await pathId(), change));
});

export const DELETE = guarded("admin", async ({ org, pathId }) =>
  Response.json(await deleteMetric(org, await pathId())),
);
