import { audit, auditCreation, auditEdit } from "@/lib/audit/record";
import { Prisma } from "@/lib/db/generated/browser";
import type { Model as ModelRow, Provider as ProviderRow } from "@/lib/db/generated/client";
import { listConditions, pageWindow } from "@/lib/db/list-page";
import { totalBeside } from "@/lib/db/page-total";
import { ApiError, found } from "@/lib/http/api-error";
import type { Actor } from "@/lib/organizations/actor";
import { changeOrganization, ifTaken, sqlIn, type Transaction } from "@/lib/services/changes";
import type { Scope } from "@/lib/services/services";
import { refuseWhileLive } from "@/lib/stored-tests/live-tests";
import { usesModel } from "@/lib/stored-tests/uses";
import type { Page } from "@/lib/values/list-query";
import { lookupName } from "@/lib/values/lookup-name";
import { modelFacts } from "./catalog-facts";
import { fallbackChain } from "./model-rules";
import type { PriceBook } from "./price-book";
import { shownPrice } from "./prices";
import { requireProvider } from "./providers";
import { profileOf } from "./rules";
import type { Model, ModelChange, ModelDraft, ModelsQuery, Pricing } from "./schema";
import { loadPriceBook } from "./stored-prices";

const include = { provider: true } as const;

const present = (org: Scope<"clock">, book: PriceBook, row: ModelRow & { provider: ProviderRow }): Model => ({
  id: row.id,
  name: row.name,
  provider_id: row.provider_id,
  provider_name: row.provider.name,
  provider_kind: row.provider.kind,
  upstream_model: row.upstream_model,
  base_model: row.base_model,
  pricing: row.pricing as Pricing | null,
  ...shownPrice(book, row, org.services.clock.now()),
  fallbacks: row.fallbacks,
  drop_params: row.drop_params as string[] | null,
  token_limit_field: row.token_limit_field,
  dropped_params: [...profileOf(row).rules.dropParams],
  timeout_ms: row.timeout_ms,
  first_byte_timeout_ms: row.first_byte_timeout_ms,
  created_at: row.created_at.toISOString(),
});

async function findModels(
  db: Transaction,
  org: Scope<"clock">,
  where: Prisma.ModelWhereInput,
): Promise<Model[]> {
  const book = await loadPriceBook(sqlIn(db), org.id);
  const rows = await db.model.findMany({
    where: { ...where, organization_id: org.id },
    include,
    orderBy: { lookup_name: "asc" },
  });
  return rows.map((row) => present(org, book, row));
}

export const listModels = (org: Actor): Promise<Model[]> => findModels(org.services.prisma, org, {});

/** A name that is not in the catalogue is left out. */
export const modelsNamed = (db: Transaction, org: Scope<"clock">, names: string[]): Promise<Model[]> =>
  findModels(db, org, { lookup_name: { in: names.map(lookupName) } });

const requireModel = async (tx: Transaction, org: Actor, id: string): Promise<Model> =>
  found((await findModels(tx, org, { id }))[0], "Model");

export async function pageOfModels(org: Actor, query: ModelsQuery): Promise<Page<Model>> {
  const { prisma, sql } = org.services;
  const where: Prisma.ModelWhereInput = {
    ...listConditions(query, (word) => [
      { name: word },
      { upstream_model: word },
      { provider: { name: word } },
    ]),
    organization_id: org.id,
    lookup_name: query.names && { in: query.names.map(lookupName) },
    provider_id: query.provider_id,
    provider:
      query.simulated === undefined
        ? undefined
        : { kind: query.simulated ? "simulated" : { not: "simulated" } },
  };
  const book = await loadPriceBook(sql, org.id);
  const rows = await prisma.model.findMany({
    where,
    include,
    orderBy: { lookup_name: "asc" },
    ...pageWindow(query),
  });
  const total = await totalBeside(rows, query, () => prisma.model.count({ where }));
  return { data: rows.map((row) => present(org, book, row)), total };
}

const checkFallbacks = async (
  tx: Transaction,
  org: Actor,
  ownName: string,
  names: string[],
): Promise<string[]> =>
  fallbackChain(await modelsNamed(tx, org, names), ownName, names, (problem) => {
    throw new ApiError("invalid", problem);
  });

async function refuseWhileFallback(
  tx: Transaction,
  org: Actor,
  { name }: Model,
  refusal: string,
): Promise<void> {
  const user = await tx.model.findFirst({
    where: { organization_id: org.id, fallbacks: { has: name } },
    orderBy: { lookup_name: "asc" },
  });
  if (user) throw new ApiError("conflict", `${refusal} while it is a fallback of ${user.name}`);
}

/** Prisma spells a JSON column's null in a way of its own. */
const jsonColumns = ({ pricing, drop_params }: ModelChange) => ({
  pricing: pricing === null ? Prisma.DbNull : pricing,
  drop_params: drop_params === null ? Prisma.DbNull : drop_params,
});

export const createModel = (org: Actor, draft: ModelDraft): Promise<Model> =>
  changeOrganization(org, async (tx) => {
    await requireProvider(tx, org, draft.provider_id);
    const data = {
      ...draft,
      ...jsonColumns(draft),
      organization_id: org.id,
      lookup_name: lookupName(draft.name),
      upstream_model: draft.upstream_model ?? draft.name,
      fallbacks: draft.fallbacks?.length ? await checkFallbacks(tx, org, draft.name, draft.fallbacks) : [],
    };
    const book = await loadPriceBook(sqlIn(tx), org.id);
    const model = present(org, book, await tx.model.create({ data, include }).catch(ifTaken("A model")));
    await auditCreation(tx, org, "model", model, modelFacts(model));
    return model;
  });

export const updateModel = (org: Actor, id: string, change: ModelChange): Promise<Model> =>
  changeOrganization(org, async (tx) => {
    const current = await requireModel(tx, org, id);
    if (change.provider_id) await requireProvider(tx, org, change.provider_id);
    const name = change.name ?? current.name;
    const data = {
      ...change,
      ...jsonColumns(change),
      lookup_name: lookupName(name),
      upstream_model: change.upstream_model === null ? name : change.upstream_model,
      fallbacks:
        change.fallbacks === undefined
          ? undefined
          : await checkFallbacks(tx, org, name, change.fallbacks ?? []),
    };
    const book = await loadPriceBook(sqlIn(tx), org.id);
    const updated = await tx.model
      .update({ where: { id }, data, include })
      .then((row) => present(org, book, row), ifTaken("A model"));

    const identity = (model: Model) =>
      JSON.stringify([model.name, model.provider_id, model.upstream_model, model.base_model]);
    if (identity(updated) !== identity(current)) {
      await refuseWhileLive(
        tx,
        org,
        "This model cannot be renamed or pointed at another",
        usesModel([current]),
      );
    }
    if (name !== current.name) await refuseWhileFallback(tx, org, current, "This model cannot be renamed");
    await refuseWhileLive(
      tx,
      org,
      "This model cannot drop a parameter that a variant overrides",
      ({ variants }) =>
        variants.some(
          ({ model, config_override }) =>
            model === current.name &&
            Object.keys(config_override ?? {}).some((key) => updated.dropped_params.includes(key)),
        ),
    );
    await auditEdit(tx, org, "model", updated, modelFacts(current), modelFacts(updated));
    return updated;
  });

export const deleteModel = (org: Actor, id: string): Promise<Model> =>
  changeOrganization(org, async (tx) => {
    const current = await requireModel(tx, org, id);
    await refuseWhileLive(tx, org, "This model cannot be deleted", usesModel([current]));
    await refuseWhileFallback(tx, org, current, "This model cannot be deleted");
    await tx.model.delete({ where: { id } });
    await audit(tx, org, "model", current, "delete");
    return current;
  });
