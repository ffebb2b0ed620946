import type { AnalysisInput, OpenItem, VariantSummary } from "../schema";
import { estimateDifference, MIN_UNITS } from "../statistics/estimate";
import { checkSafeguard } from "../statistics/safeguard";
import { grow } from "../statistics/sums";
import { questionOf, unitsToSettle, type Question } from "../statistics/units-to-settle";
import { objectionsTo } from "./caveats";
import type { Finding } from "./compare";
import { hasQualityEvidence, isMeasured, safeguardsOf, type Contest } from "./contest";
import { count, isCost, list, marginPhrase } from "./wording";

/** What every test waits for before any verdict. */
export function minimumsNotMet(
  { goal, hoursRunning }: AnalysisInput,
  variants: readonly VariantSummary[],
): OpenItem[] {
  const items = variants
    .filter(({ units }) => units < MIN_UNITS)
    .map(({ name, units, planned_share: share }): OpenItem => ({
      reason: "min_units",
      variant: name,
      metric: null,
      text: `${name} has ${units} of the ${MIN_UNITS} units it needs`,
      more_units: Math.ceil((MIN_UNITS - units) / share),
    }));

  if (hoursRunning < goal.min_hours) {
    const minimum =
      goal.min_hours < 2 ? count(Math.ceil(goal.min_hours * 60), "minute") : count(goal.min_hours, "hour");
    const text = `the test has not yet run its minimum of ${minimum}`;
    items.push({ reason: "min_hours", variant: null, metric: null, text, more_units: null });
  }
  return items;
}

/** What stands between a win and a challenger that has not lost. */
export function openItemsOf(contest: Contest, totalUnits: number): OpenItem[] {
  const { goal } = contest;
  const items =
    goal.comparison.outcome === "better" ? objectionsTo(contest) : [goalItem(contest, totalUnits)];
  for (const finding of safeguardsOf(contest)) {
    const hasPassed = finding.comparison.safeguard === "passed";
    if (isMeasured(finding)) {
      if (!hasPassed) items.push(safeguardItem(finding, totalUnits));
    } else if (finding !== goal && !(hasPassed && hasQualityEvidence(contest))) {
      items.push(unmeasuredItem(contest, finding, totalUnits));
    }
  }
  return items;
}

function goalItem(contest: Contest, totalUnits: number): OpenItem {
  const { goal, control, challenger } = contest;
  const { estimate, metric } = goal;
  if (estimate === null || !isMeasured(goal)) return unmeasuredItem(contest, goal, totalUnits);

  const question = questionOf(Math.abs(estimate.difference), estimate.standardError);
  return {
    reason: "goal_unclear",
    variant: challenger.name,
    metric: metric.name,
    text: `${challenger.name} and ${control.name} show no clear difference in ${metric.label}`,
    more_units: moreUnits(goal, question, totalUnits),
  };
}

function safeguardItem(finding: Finding, totalUnits: number): OpenItem {
  const { variant, metric, label } = finding.comparison;
  const question = safeguardQuestion(finding);
  return {
    reason: "safeguard_open",
    variant,
    metric,
    text: `${variant}'s ${label} could still be worse than your ${marginPhrase(finding)} allows`,
    more_units: question && moreUnits(finding, question, totalUnits),
  };
}

function safeguardQuestion({ metric, comparison, sums, design, check }: Finding): Question | null {
  const { margin } = comparison;
  if (check === null || margin === null) return null;
  if (metric.kind === "amount") return questionOf(check.distance, check.standardError);

  // With few events a rate's variance is mostly its floor, which fades much faster than the usual 1/n.
  const standardErrorAfter = (growth: number) => {
    const estimate = estimateDifference(
      "rate",
      grow(sums.control, growth),
      grow(sums.challenger, growth),
      design,
    );
    return estimate ? checkSafeguard(metric, margin, estimate).standardError : Infinity;
  };
  return { distance: check.distance, standardErrorAfter };
}

function unmeasuredItem(contest: Contest, finding: Finding, totalUnits: number): OpenItem {
  const { variant, metric, feedback, units, control_units: controlUnits } = finding.comparison;
  const fewest = Math.min(units, controlUnits);
  const isGrowing = fewest > 0 && fewest < MIN_UNITS;
  return {
    reason: feedback ? "no_feedback" : "no_data",
    variant,
    metric,
    text: unmeasuredClause(contest, finding),
    more_units: isGrowing ? Math.ceil(totalUnits * (MIN_UNITS / fewest - 1)) : null,
  };
}

export function unmeasuredClause({ control, challenger }: Contest, { comparison }: Finding): string {
  const { metric, label, feedback } = comparison;
  const sides = [
    { name: control.name, units: comparison.control_units },
    { name: challenger.name, units: comparison.units },
  ];
  const empty = sides.filter(({ units }) => units === 0).map(({ name }) => name);
  const short = sides.find(({ units }) => units < MIN_UNITS);

  if (feedback && (empty.length === sides.length || !short)) return `no ${label} feedback has been reported`;
  if (empty.length > 0) {
    return `${list(empty)} ${empty.length === 1 ? "has" : "have"} no ${isCost(metric) ? "priced calls" : `${label} values`}`;
  }
  if (!short) return `${label} rests on a single unit`;
  return `${label} is known for only ${short.units} of the ${MIN_UNITS} units needed in ${short.name}`;
}

/** Only some units have a value of a metric and only two variants are compared, so the whole test grows in proportion. */
function moreUnits({ comparison, design }: Finding, question: Question, totalUnits: number): number | null {
  const units = comparison.control_units + comparison.units;
  const needed = unitsToSettle(question, units, design);
  return needed === null ? null : Math.max(1, Math.ceil(((needed - units) * totalUnits) / units));
}
