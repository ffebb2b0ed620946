import { assign } from "@/lib/gateway/selection/assign";
import type { Scope } from "@/lib/services/services";
import type { TestRow } from "@/lib/stored-tests/rows";
import { unitsWithResults } from "@/lib/totals/known-units";
import type { Assignment } from "./report-schema";

/** The variant that a unit gets, or would get if a draft or stopped test were running. */
export async function lookUpAssignment(org: Scope, test: TestRow, unit: string): Promise<Assignment> {
  if (test.rollout_active) return { variant: test.winner };
  // Our own ids are always in lower case. An application's are taken exactly as it sends them.
  const isOurId = test.assignment_unit === "key" || test.assignment_unit === "request";
  const draw = assign(
    { ...test, trafficShare: test.traffic_percentage },
    isOurId ? unit.trim().toLowerCase() : unit,
  );
  if (!draw.enters) return { variant: null };
  if (!test.frozen) return { variant: draw.variant.name };
  const [known] = await unitsWithResults(org.services.sql, [
    { orgId: test.organization_id, testId: test.id, digest: draw.digest },
  ]);
  return { variant: known ? draw.variant.name : null };
}
