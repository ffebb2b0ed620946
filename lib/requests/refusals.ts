import { firstIdAt } from "@/lib/call-rows/ids";
import { oldestRefusalAt } from "@/lib/values/refusal-expiry";
import { Conditions } from "@/lib/db/conditions";
import { countOf, totalBeside } from "@/lib/db/page-total";
import type { RefusalRow } from "@/lib/gateway/refusals/describe-refusal";
import type { Scope } from "@/lib/services/services";
import type { RefusedCall, RefusedCallPage, RefusalsQuery } from "./schema";
import { refusalWording } from "./wording";

const present = ({ code, reason, hold_nanos, created_at, ...row }: RefusalRow): RefusedCall => ({
  ...row,
  outcome: "refused",
  success: false,
  cause: code,
  ...refusalWording(code),
  detail: reason || null,
  created_at: created_at.toISOString(),
});

const recentOf = (org: Scope) =>
  new Conditions()
    .and("organization_id = ?", org.id)
    .and("id >= ?", firstIdAt(oldestRefusalAt(org.services.clock.now())));

export async function findRefusal(org: Scope, id: string): Promise<RefusedCall | null> {
  const where = recentOf(org).and("id = ?", id);
  const [row] = await org.services.sql.query<RefusalRow>(
    `SELECT * FROM splitlane.refusals WHERE ${where}`,
    where.values,
  );
  return row ? present(row) : null;
}

/** Newest first. */
export async function listRefusals(org: Scope, query: RefusalsQuery): Promise<RefusedCallPage> {
  const { sql } = org.services;
  const where = recentOf(org).and("key_id = ?", query.key_id).and("code = ?", query.cause);
  const matching = `FROM splitlane.refusals WHERE ${where}`;
  const filter = [...where.values];
  const rows = await sql.query<RefusalRow>(
    `SELECT * ${matching} ORDER BY id DESC LIMIT ${where.param(query.limit)} OFFSET ${where.param(query.offset)}`,
    where.values,
  );
  const total = await totalBeside(rows, query, () => countOf(sql, matching, filter));
  return { data: rows.map(present), total };
}
