import { analyzeTest } from "@/lib/analysis/analyze-tests";
import { count, roughly } from "@/lib/analysis/verdict/wording";
import { modelNamed } from "@/lib/catalog/model-rules";
import { modelsNamed } from "@/lib/catalog/models";
import { readProfiles } from "@/lib/catalog/profiles";
import { readAutoPauses } from "./auto-pauses";
import { slotNames } from "@/lib/prompts/slots";
import type { Scope } from "@/lib/services/services";
import { takesCalls } from "@/lib/stored-tests/lifecycle";
import { overlap, rolloutUnder, targetOfTest } from "@/lib/stored-tests/matching";
import { type Neighbours, readNeighbours } from "@/lib/stored-tests/neighbours";
import type { TestRow } from "@/lib/stored-tests/rows";
import { forecastCoverage, modelsInForecast } from "@/lib/usage/forecast-coverage";
import { recentTraffic } from "@/lib/usage/traffic";
import { familyWarning } from "./family-warning";
import type { StartWarning } from "./report-schema";
import { trafficWarnings } from "./traffic-warnings";
import { trialCostPerCall } from "./trial-cost";

/** A shadow test takes no calls from another test, and loses none to it. */
function* overlaps(test: TestRow, around: Neighbours): Generator<StartWarning> {
  if (test.kind === "shadow") return;
  const own = targetOfTest(test);
  const sole = rolloutUnder(own, around);
  for (const { test: other, target } of around.live) {
    const shared = overlap(other.rollout_active ? { ...target, servedBy: null } : target, own, around);
    if (other.id === test.id || shared === "none") continue;
    if (other.rollout_active) {
      if (sole && sole.test.id !== other.id) continue;
      yield {
        reason: "rollout",
        text: `The rollout of "${other.name}" ${sole ? "serves these calls now" : "matches some of these calls"}. Those that enter this test get its variants instead.`,
      };
    } else if (takesCalls(other) && other.kind === "live") {
      const text =
        other.precedence < test.precedence
          ? `"${other.name}" is older and matches ${shared} of the same calls, so this test will not see them.`
          : `This test is older than "${other.name}" and will take the calls that both match away from it.`;
      yield { reason: "overlap", text };
    }
  }
}

async function variableWarnings(org: Scope, test: TestRow): Promise<StartWarning[]> {
  const ids = test.variants.flatMap(({ prompt_version_id }) => prompt_version_id ?? []);
  const versions = await org.services.prisma.promptVersion.findMany({
    where: { organization_id: test.organization_id, id: { in: ids } },
  });
  const names = [...new Set(versions.flatMap(({ content }) => slotNames(content)))];
  const text = `Only calls that send ${names.join(", ")} in nrouter_prompt_variables can enter this test.`;
  return names.length > 0 ? [{ reason: "cannot_enter", text }] : [];
}

/** Every unit takes at least one call, so a limit that covers fewer calls than the planned units is too low. */
function* spendWarning(test: TestRow, costPerCall: number | null): Generator<StartWarning> {
  if (!costPerCall) return;
  const calls = Math.floor(test.spend_limit / costPerCall);
  if (calls >= test.goal.planned_units) return;
  yield {
    reason: "spend_limit",
    text:
      `The spend limit of $${test.spend_limit} covers about ${count(roughly(calls), "call")}, and the test is planned for ${count(test.goal.planned_units, "unit")}. ` +
      `At the limit, ${test.kind === "shadow" ? "the test pauses" : "judging stops"} until you raise it.`,
  };
}

/** Why the test paused itself, and the safeguards that have failed, which resuming it overrules. */
async function resumeWarnings(org: Scope, test: TestRow): Promise<StartWarning[]> {
  if (test.status !== "paused") return [];
  const pause = (await readAutoPauses(org, [test])).get(test.id);
  const { verdict, spend_stopped } = await analyzeTest(org, test);
  const warnings: StartWarning[] = [];
  const warn = (text: string) => warnings.push({ reason: "auto_paused", text });
  if (pause?.reason === "outage" || pause?.reason === "safeguard")
    warn(
      `${pause.text} Unless that was mended, your users will meet it again. The test pauses again if new calls show that it goes on.`,
    );
  else if (pause?.reason === "no_challenger")
    warn(`${pause.text} Resuming gives each another chance, and drops it again if its trouble goes on.`);
  else if (pause && spend_stopped) warn(pause.text);

  // A shadow test's harmful challenger serves nobody, and one that was dropped stays so.
  const failed = test.kind === "live" || pause?.reason === "no_challenger" ? verdict.failed_safeguards : [];
  for (const { variant, metric, text } of failed)
    if (pause?.variant !== variant || pause.metric !== metric)
      warnings.push({ reason: "harmful", text: `A safeguard has failed: ${text}.` });
  return warnings;
}

/** What someone should know before they start a test. None of it stops the start. */
export async function startWarnings(org: Scope, test: TestRow): Promise<StartWarning[]> {
  const { prisma } = org.services;
  const { prompts_enabled } = await prisma.organization.findUniqueOrThrow({ where: { id: org.id } });
  const users = [...test.variants, ...(test.judge ? [test.judge] : [])];
  const catalogue = await modelsNamed(
    prisma,
    org,
    users.map(({ model }) => model),
  );
  const models = [...new Set(users.flatMap(({ model }) => modelNamed(catalogue, model) ?? []))];

  const warnings = await resumeWarnings(org, test);
  if (!prompts_enabled)
    warnings.push({
      reason: "prompts_off",
      text: "The Prompts switch is off, so no call will enter this test.",
    });
  if (test.model === null && test.kind === "live" && !test.promoted_from)
    warnings.push({
      reason: "every_model",
      text: "No model is named, so this test takes the calls to every model.",
    });
  warnings.push(...overlaps(test, await readNeighbours(prisma, org.id, [test])));
  const { profile, kinds } = await recentTraffic(org, test);
  const coverage = forecastCoverage(
    kinds,
    test,
    await readProfiles(prisma, org.id, modelsInForecast(kinds, test)),
  );
  warnings.push(...trafficWarnings(test, profile, coverage));
  warnings.push(...spendWarning(test, trialCostPerCall(test, profile, models)));
  warnings.push(...(await variableWarnings(org, test)));
  const kinship = familyWarning(test, models);
  if (kinship) warnings.push({ reason: "judge_family", text: kinship });
  for (const { name } of models.filter(({ price }) => price === null)) {
    warnings.push({ reason: "unpriced", text: `${name} has no price, so its cost will be unknown.` });
  }
  return warnings;
}
