import type { VariantSummary } from "../schema";
import type { Finding } from "./compare";

/** Everything known about one challenger against the control. */
export interface Contest {
  control: VariantSummary;
  challenger: VariantSummary;
  goal: Finding;
  /** The goal's first. */
  findings: readonly Finding[];
}

export function safeguardsOf({ findings }: Contest): Finding[] {
  return findings.filter(({ comparison }) => comparison.safeguard !== null);
}

export function findingOn({ findings }: Contest, metric: string): Finding | undefined {
  return findings.find((finding) => finding.metric.name === metric);
}

/** The feedback metrics among the goal and its safeguards. */
export function qualityFindings({ findings }: Contest): Finding[] {
  return findings.filter(({ metric, comparison }) => metric.feedback && comparison.role !== "other");
}

/** An outcome that defaults to zero and is zero everywhere looks exactly like one that nobody reports. */
export function isMeasured({ metric, estimate }: Finding): boolean {
  if (estimate === null) return false;
  return metric.missing === "ignore" || estimate.control.mean !== 0 || estimate.challenger.mean !== 0;
}

export function hasQualityEvidence(contest: Contest): boolean {
  return qualityFindings(contest).some(isMeasured);
}

/** How far the goal's estimate is on the good side; lowest without an interval. */
export function gainOf({ goal }: Contest): number {
  if (goal.estimate === null) return -Number.MAX_VALUE;
  return goal.metric.better === "higher" ? goal.estimate.difference : -goal.estimate.difference;
}
