import { metricDefinitions } from "@/lib/analysis/metric-store";
import { type ProfileFinder, readProfiles } from "@/lib/catalog/profiles";
import { ApiError } from "@/lib/http/api-error";
import type { Transaction } from "@/lib/services/changes";
import type { Scope } from "@/lib/services/services";
import type { TestRow } from "@/lib/stored-tests/rows";
import { Audience, type Judge, type Variant } from "@/lib/stored-tests/schema";
import { controlProblems, goalProblems } from "./draft-rules";
import { droppedSetting } from "./dropped-settings";

type References = Pick<TestRow, "model" | "variants" | "goal" | "kind" | "judge" | "audience">;

const invalid = (message: string) => new ApiError("invalid", message);

const catalogueOf = (tx: Transaction, org: Scope<"clock">, { model, variants, judge }: References) =>
  readProfiles(
    tx,
    org.id,
    [{ model }, ...variants, judge].flatMap((user) => user?.model ?? []),
  ).catch((cause: unknown) => {
    const fields = { code: "GATEWAY_MODEL_LIST_UNAVAILABLE" };
    throw new ApiError("unavailable", "The model catalogue cannot be read. Try again shortly.", {
      fields,
      cause,
    });
  });

function checkModels(modelNamed: ProfileFinder, variants: Variant[]): Variant[] {
  const missing = new Set<string>();
  const checked = variants.map((variant) => {
    const model = modelNamed(variant.model);
    if (!model) missing.add(variant.model);
    const problem = model && droppedSetting(variant, model);
    if (problem) throw invalid(problem);
    return { ...variant, model: model?.name ?? variant.model };
  });
  if (missing.size > 0)
    throw new ApiError("invalid", "invalid_model_group", { fields: { missing: [...missing] } });
  return checked;
}

async function checkPrompts(tx: Transaction, orgId: string, variants: Variant[]): Promise<void> {
  for (const { name, prompt_template_id: template_id, prompt_version_id: id } of variants) {
    if (
      id &&
      template_id &&
      !(await tx.promptVersion.count({ where: { id, template_id, organization_id: orgId } }))
    ) {
      throw invalid(
        `Variant ${name}: prompt_version_id is not a version of that prompt template in this organization`,
      );
    }
  }
}

async function checkRules(tx: Transaction, orgId: string, test: References): Promise<void> {
  const ownMetrics = (await metricDefinitions(tx, orgId)).filter(({ id, deleted }) => id && !deleted);
  const [control] = test.variants;
  const [problem] = [
    ...goalProblems(test, ownMetrics),
    ...controlProblems(test.kind, control, Boolean(control?.prompt_version_id)),
  ];
  if (problem) throw invalid(problem.message);
}

function checkJudge(modelNamed: ProfileFinder, judge: Judge): Judge {
  const model = modelNamed(judge.model);
  if (!model) throw invalid(`The judge's model, ${judge.model}, is not in the catalogue`);
  return { ...judge, model: model.name, rubric: judge.rubric || null };
}

/** Gives null for an audience that names nobody in particular. */
async function checkAudience(tx: Transaction, orgId: string, audience: Audience): Promise<Audience | null> {
  const among = (ids: string[]) => ({
    where: { organization_id: orgId, id: { in: ids } },
    select: { id: true },
  });
  const finders = {
    key_ids: (ids: string[]) => tx.key.findMany(among(ids)),
    team_ids: (ids: string[]) => tx.team.findMany(among(ids)),
    template_ids: (ids: string[]) => tx.promptTemplate.findMany(among(ids)),
  };
  const checked: Audience = {};
  for (const list of Audience.keyof().options) {
    const ids = audience[list];
    if (!ids) continue;
    const known = new Set((await finders[list](ids)).map(({ id }) => id));
    const missing = ids.find((id) => !known.has(id));
    if (missing) throw invalid(`audience.${list} names ${missing}, which is not in this organization`);
    checked[list] = [...new Set(ids)];
  }
  return Object.keys(checked).length > 0 ? checked : null;
}

/** Checks everything that a test points at. Gives its models back in the catalogue's own spelling. */
export async function checkReferences(
  tx: Transaction,
  org: Scope<"clock">,
  test: References,
): Promise<References> {
  const modelNamed = await catalogueOf(tx, org, test);
  const variants = checkModels(modelNamed, test.variants);
  await checkPrompts(tx, org.id, variants);
  await checkRules(tx, org.id, test);
  return {
    model: test.model && (modelNamed(test.model)?.name ?? test.model),
    variants,
    goal: test.goal,
    kind: test.kind,
    audience: test.audience && (await checkAudience(tx, org.id, test.audience)),
    judge: test.judge && checkJudge(modelNamed, test.judge),
  };
}
