import { modelNamed, readCatalogue } from "@/lib/catalog/models";
import type { Model } from "@/lib/catalog/schema";
import { slotNames } from "@/lib/prompts/slots";
import type { Scope } from "@/lib/services/services";
import { takesCalls } from "@/lib/stored-tests/lifecycle";
import { covers } from "@/lib/stored-tests/matching";
import { findLiveTests, type TestRow } from "@/lib/stored-tests/rows";
import type { TrafficProfile } from "@/lib/usage/schema";
import { trafficProfile } from "@/lib/usage/traffic";
import type { StartWarning } from "./report-schema";

const percent = (share: number) => (share < 0.01 ? "Under 1%" : `${Math.round(share * 100)}%`);

function* overlaps(test: TestRow, live: TestRow[]): Generator<StartWarning> {
  for (const other of live) {
    if (other.id === test.id || !(covers(other, test) || covers(test, other))) continue;
    if (other.rollout_active) {
      yield {
        reason: "rollout",
        text: `The rollout of "${other.name}" serves these calls now. Those that enter this test will leave it.`,
      };
    } else if (takesCalls(other)) {
      const text =
        other.precedence < test.precedence
          ? `"${other.name}" is older and matches ${covers(other, test) ? "all" : "some"} of the same calls, so this test will not see them.`
          : `This test is older than "${other.name}" and will take the calls that both match away from it.`;
      yield { reason: "overlap", text };
    }
  }
}

function* trafficWarnings(test: TestRow, traffic: TrafficProfile, models: Model[]): Generator<StartWarning> {
  if (test.streaming === "refuse" && traffic.streamed_share) {
    yield {
      reason: "streams_refused",
      text: `${percent(traffic.streamed_share)} of recent calls are streams, and this test will refuse them with an error.`,
    };
  }
  if (test.assignment_unit === "end_user" && (traffic.end_user_share ?? 1) < 0.95) {
    const share = percent(1 - (traffic.end_user_share ?? 0));
    yield {
      reason: "unkeyed",
      text: `${share} of recent calls carry no end-user id. They will be split call by call and left out of the verdict.`,
    };
  }
  const anthropic = models.find(({ provider_kind }) => provider_kind === "anthropic");
  const untranslated = traffic.endpoints.filter(
    (path) => path === "/v1/responses" || path === "/v1/completions",
  );
  if (anthropic && untranslated.length > 0) {
    yield {
      reason: "cannot_enter",
      text: `Recent calls use ${untranslated.join(" and ")}, which ${anthropic.name} cannot serve. They will stay out of the test.`,
    };
  } else if (
    untranslated.includes("/v1/responses") &&
    new Set(models.map(({ provider_id }) => provider_id)).size > 1
  ) {
    yield {
      reason: "cannot_enter",
      text: "Recent calls use /v1/responses. The variants are on different providers, so only those with store: false can enter.",
    };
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

/** What someone should know before they start a test. None of it stops the start. */
export async function startWarnings(org: Scope, test: TestRow): Promise<StartWarning[]> {
  const { prisma } = org.services;
  const { prompts_enabled } = await prisma.organization.findUniqueOrThrow({ where: { id: org.id } });
  const catalogue = await readCatalogue(prisma, org);
  const models = [...new Set(test.variants.flatMap(({ model }) => modelNamed(catalogue, model) ?? []))];

  const warnings: StartWarning[] = [];
  if (!prompts_enabled)
    warnings.push({
      reason: "prompts_off",
      text: "The Prompts switch is off, so no call will enter this test.",
    });
  if (test.model === null)
    warnings.push({
      reason: "every_model",
      text: "No model is named, so this test takes the calls to every model.",
    });
  warnings.push(...overlaps(test, await findLiveTests(prisma, org.id)));
  warnings.push(...trafficWarnings(test, await trafficProfile(org, test.model), models));
  warnings.push(...(await variableWarnings(org, test)));
  for (const { name } of models.filter(({ price }) => price === null)) {
    warnings.push({ reason: "unpriced", text: `${name} has no price, so its cost will be unknown.` });
  }
  return warnings;
}
