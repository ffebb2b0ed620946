import { query } from "./postgres";

/** The balance, with every charge added back, and what is held. All in nano-dollars, from the raw rows. */
export async function ledger(url, orgId) {
  const [row] = await query(
    url,
    `SELECT (credit_balance_nanos + (SELECT coalesce(sum(coalesce(cost_nanos, 0) + coalesce(estimate_nanos, 0)), 0) FROM splitlane.requests WHERE organization_id = $1))::float8 AS credit,
       held_nanos::float8 AS held, (SELECT coalesce(sum(m.held_nanos), 0)::float8 FROM splitlane.key_meters m JOIN splitlane.keys k ON k.id = m.key_id WHERE k.organization_id = $1) AS held_on_keys
     FROM splitlane.organization_billing WHERE organization_id = $1`,
    [orgId],
  );
  return row;
}

export const settled = (dollars) => ({ credit: dollars * 1e9, held: 0, held_on_keys: 0 });
