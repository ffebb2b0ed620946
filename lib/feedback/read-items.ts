import type { OrganizationConfig } from "@/lib/gateway/callers/config";
import { invalidRequest } from "@/lib/http/gateway-error";
import { parseOr } from "@/lib/json/parse-or";
import { parseBody } from "@/lib/json/scan";
import { FeedbackItem, MAX_FEEDBACK_ITEMS } from "./schema";

const MAX_AMOUNT = 1e12;

export interface CheckedItem extends FeedbackItem {
  value: number;
  perRequest: boolean;
  /** Starts each message about this item. */
  label: string;
}

function check(raw: unknown, label: string, metrics: OrganizationConfig["feedbackMetrics"]): CheckedItem {
  const invalid = (message: string) => invalidRequest(label + message);
  const item = parseOr(FeedbackItem, raw, invalid);
  const metric = metrics.get(item.metric);
  if (!metric)
    throw invalid(
      `Unknown metric: ${item.metric}. Feedback can be sent for ${[...metrics.keys()].join(", ")}.`,
    );

  const value = Number(item.value);
  if (metric.kind === "rate" && value !== 0 && value !== 1)
    throw invalid(`${item.metric} is a rate, so value must be true, false, 1 or 0`);
  if (metric.kind === "amount" && (typeof item.value !== "number" || Math.abs(value) > MAX_AMOUNT)) {
    throw invalid(`${item.metric} is an amount, so value must be a number within ±1e12`);
  }
  const perRequest = metric.scope === "request";
  if (perRequest && item.request_id === undefined)
    throw invalid(`${item.metric} is measured per request, so it needs request_id`);
  return { ...item, value, perRequest, label };
}

/** One object or an array of them. The first bad one refuses them all. */
export function readItems(text: string, metrics: OrganizationConfig["feedbackMetrics"]): CheckedItem[] {
  const value = parseBody(text);
  if (!Array.isArray(value)) return [check(value, "", metrics)];
  if (value.length > MAX_FEEDBACK_ITEMS)
    throw invalidRequest(`Send at most 1,000 items at a time. This has ${value.length}.`);
  return value.map((item, index) => check(item, `Item ${index}: `, metrics));
}
