import type { Facts } from "@/lib/audit/facts";
import { audit, auditCreation, auditEdit } from "@/lib/audit/record";
import { dollars, listed, quoted } from "@/lib/audit/words";
import type { Key as KeyRow, Prisma } from "@/lib/db/generated/client";
import { listConditions, pageWindow } from "@/lib/db/list-page";
import { totalBeside } from "@/lib/db/page-total";
import { ApiError, found } from "@/lib/http/api-error";
import type { Actor } from "@/lib/organizations/actor";
import { requireTeam } from "@/lib/organizations/teams";
import { hashToken, randomToken } from "@/lib/secrets/tokens";
import { changeOrganization, type Transaction } from "@/lib/services/changes";
import { updateActivePeriods } from "@/lib/stored-tests/active-periods";
import type { Page } from "@/lib/values/list-query";
import { lookupName } from "@/lib/values/lookup-name";
import { toDollars, toNanos } from "@/lib/values/money";
import { type Key, KEY_PREFIX, type KeyChange, type KeyDraft, type KeysQuery, type NewKey } from "./schema";
import { noteBudgetChanged, restartMeter, type Spend, spendByKey } from "./spend";

const present = (row: KeyRow, spend?: Spend): Key => ({
  id: row.id,
  name: row.name,
  hint: row.key_hint,
  team_id: row.team_id,
  user_id: row.user_id,
  budget: toDollars(row.budget_nanos),
  budget_period: row.budget_period,
  spend: toDollars(spend?.charged_nanos ?? 0),
  estimated_spend: toDollars(spend?.estimate_nanos ?? 0),
  rpm: row.rpm,
  tpm: row.tpm,
  models: row.models.length > 0 ? row.models : null,
  revoked_at: row.revoked_at?.toISOString() ?? null,
  created_at: row.created_at.toISOString(),
});

const presentWithSpend = async (org: Actor, row: KeyRow) =>
  present(row, (await spendByKey(org, [row.id])).get(row.id));

const PERIOD_WORDS = { total: "in total", day: "a day", month: "a month" };

const keyFacts = async (tx: Transaction, org: Actor, row: KeyRow): Promise<Facts> => ({
  name: quoted(row.name),
  team: row.team_id && quoted((await requireTeam(tx, org, row.team_id)).name),
  budget:
    row.budget_nanos === null
      ? null
      : `${dollars(toDollars(row.budget_nanos))} ${PERIOD_WORDS[row.budget_period]}`,
  "requests a minute": row.rpm?.toLocaleString("en-US") ?? null,
  "tokens a minute": row.tpm?.toLocaleString("en-US") ?? null,
  "allowed models": listed(row.models),
});

async function columnsFor(
  tx: Transaction,
  org: Actor,
  { budget, budget_period, models, ...plain }: KeyChange,
) {
  if (plain.team_id) await requireTeam(tx, org, plain.team_id);
  return {
    ...plain,
    // A name need not be in the catalogue, since a test or a rollout may serve it.
    models:
      models === null ? [] : models && [...new Map(models.map((name) => [lookupName(name), name])).values()],
    budget_nanos: budget == null ? budget : toNanos(budget),
    budget_period: budget_period === null ? ("total" as const) : budget_period,
  };
}

export const requireKey = async (db: Transaction, org: Actor, id: string) =>
  found(await db.key.findUnique({ where: { id, organization_id: org.id } }), "Key");

export async function listKeys(org: Actor): Promise<Key[]> {
  const spend = await spendByKey(org);
  const rows = await org.services.prisma.key.findMany({
    where: { organization_id: org.id },
    orderBy: { id: "desc" },
  });
  return rows.map((row) => present(row, spend.get(row.id)));
}

export async function pageOfKeys(org: Actor, query: KeysQuery): Promise<Page<Key>> {
  const { key } = org.services.prisma;
  const where: Prisma.KeyWhereInput = {
    ...listConditions(query, (word) => [
      { name: word },
      { key_hint: { endsWith: word.contains, mode: word.mode } },
      { team: { name: word } },
    ]),
    organization_id: org.id,
    team_id: query.team_ids && { in: query.team_ids },
    revoked_at: query.revoked === undefined ? undefined : query.revoked ? { not: null } : null,
  };
  const rows = await key.findMany({
    where,
    orderBy: { id: query.order === "oldest" ? "asc" : "desc" },
    ...pageWindow(query),
  });
  const spend = await spendByKey(
    org,
    rows.map(({ id }) => id),
  );
  const total = await totalBeside(rows, query, () => key.count({ where }));
  return { data: rows.map((row) => present(row, spend.get(row.id))), total };
}

export const createKey = (org: Actor, draft: KeyDraft): Promise<NewKey> =>
  changeOrganization(org, async (tx, changed_in) => {
    const key = KEY_PREFIX + randomToken();
    const row = await tx.key.create({
      data: {
        ...(await columnsFor(tx, org, draft)),
        name: draft.name,
        organization_id: org.id,
        user_id: org.user.id,
        key_hash: hashToken(key),
        key_hint: `${KEY_PREFIX}…${key.slice(-4)}`,
        changed_in,
        meter: { create: {} },
      },
    });
    await auditCreation(tx, org, "key", row, await keyFacts(tx, org, row));
    return { ...present(row), key };
  });

export const updateKey = (org: Actor, id: string, change: KeyChange): Promise<Key> =>
  changeOrganization(org, async (tx, changed_in) => {
    const current = await requireKey(tx, org, id);
    if (current.revoked_at) throw new ApiError("conflict", "This key has been revoked");
    const row = await tx.key.update({
      where: { id },
      data: { ...(await columnsFor(tx, org, change)), changed_in },
    });
    if (row.team_id !== current.team_id) await updateActivePeriods(tx, org.id, org.services.clock.now());
    const isNewBudget = current.budget_nanos === null || current.budget_period !== row.budget_period;
    if (row.budget_nanos !== null && isNewBudget) await restartMeter(tx, row);
    if (row.budget_nanos !== null) await noteBudgetChanged(tx, row);
    await auditEdit(tx, org, "key", row, await keyFacts(tx, org, current), await keyFacts(tx, org, row));
    return row;
  }).then((row) => presentWithSpend(org, row));

/** The row stays, so that the key's past calls keep their name. */
export const revokeKey = (org: Actor, id: string): Promise<Key> =>
  changeOrganization(org, async (tx, changed_in) => {
    const current = await requireKey(tx, org, id);
    if (!current.revoked_at) await audit(tx, org, "key", current, "revoke");
    return tx.key.update({
      where: { id },
      data: { revoked_at: current.revoked_at ?? org.services.clock.now(), changed_in },
    });
  }).then((row) => presentWithSpend(org, row));
